// Follows the system's colour scheme until the reader picks the other one.

const KEY = "apikin-theme";

export function startTheme() {
  const apply = () =>
    (document.documentElement.style.colorScheme = localStorage.getItem(KEY) ?? "");
  document.getElementById("theme").addEventListener("click", () => {
    const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
    if (localStorage.getItem(KEY) === other) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, other);
    apply();
  });
  apply();
}
