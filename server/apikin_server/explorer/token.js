// Asks for the bearer token, and keeps it for the life of the tab.

const KEY = "apikin-token";
const dialog = document.getElementById("token");
const input = dialog.querySelector("input");

export const storedToken = () => sessionStorage.getItem(KEY);

/** Resolves to whether there is a new token to try. Calls refused together share one prompt. */
export async function askForToken(refused) {
  if (storedToken() !== refused) return true;
  if (!dialog.open) {
    document.getElementById("token-refused").hidden = !refused;
    input.value = dialog.returnValue = "";
    dialog.showModal();
  }
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return dialog.returnValue === "send";
}

dialog.addEventListener("submit", () => sessionStorage.setItem(KEY, input.value.trim()));
