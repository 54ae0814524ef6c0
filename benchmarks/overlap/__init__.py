"""How well `apikin overlap` finds reworded operations, and how many false alarms it raises."""
