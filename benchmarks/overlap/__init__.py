"""How well `apikin overlap` finds reworded operations, and how often it cries wolf."""
