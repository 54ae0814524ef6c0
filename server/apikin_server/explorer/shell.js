// Writes a command for a POSIX shell. A word is a string, or a list of strings and variables.

/** Its name must be ours: one from a catalogue could send the reader's own secrets away. */
export const variable = (name) => ({ variable: name });

/** `lines` holds the words of each line. Also gives the variables that the reader must set. */
export function shellCommand(lines) {
  const written = lines.map((words) => words.map(quoted).join(" "));
  const variables = lines.flat(Infinity).flatMap((part) => part.variable ?? []);
  return { text: written.join(" \\\n  "), variables: [...new Set(variables)] };
}

function quoted(word) {
  const parts = [word].flat(Infinity).reduce((runs, part) => {
    if (typeof part === "string" && typeof runs.at(-1) === "string") runs.push(runs.pop() + part);
    else if (part) runs.push(part);
    return runs;
  }, []);
  const each = (part) => (part.variable ? `"$${part.variable}"` : literal(part));
  return parts.map(each).join("") || "''";
}

/** A terminal acts on pasted control characters even inside quotes. */
function literal(text) {
  if (/^[\w./:-]+$/.test(text)) return text;
  return `'${text.replace(/[^\P{Cc}\n\t]/gu, " ").replaceAll("'", "'\\''")}'`;
}
