// Light, dark or the system's choice. Not a module, so that it runs before the first paint.
{
  const themes = ["system", "light", "dark"];
  const root = document.documentElement;
  try {
    root.dataset.theme = localStorage.getItem("moot.v1.theme") ?? themes[0];
  } catch {
    root.dataset.theme = themes[0]; // The browser forbids storage.
  }

  addEventListener("DOMContentLoaded", () => {
    const button = document.getElementById("theme");
    const label = () => (button.querySelector("span").textContent = `Theme: ${root.dataset.theme}`);
    label();
    button.addEventListener("click", () => {
      root.dataset.theme = themes[(themes.indexOf(root.dataset.theme) + 1) % themes.length];
      label();
      localStorage.setItem("moot.v1.theme", root.dataset.theme);
    });
  });
}
