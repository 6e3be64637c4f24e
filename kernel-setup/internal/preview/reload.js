// Reloads the page after each build, and shows a build's progress or failure.
(() => {
  const edition = document.currentScript.dataset.edition;
  const notice = document.createElement("pre");
  notice.id = "preview-notice";
  notice.setAttribute("role", "status");
  notice.style.cssText = `display: none; position: fixed; inset: auto 0 0; z-index: 1000; max-height: 50vh;
    overflow: auto; margin: 0; padding: .75rem 1rem; border: 0; border-radius: 0; color: #fff;
    white-space: pre-wrap; font: 14px/1.4 ui-monospace, monospace`;
  document.body.append(notice);

  function show(text, colour) {
    if (notice.textContent !== text) notice.textContent = text;
    notice.style.background = colour;
    notice.style.display = text ? "block" : "none";
  }

  async function ask() {
    let wait = 500;
    try {
      const state = await (await fetch("/.preview/state")).json();
      if (state.edition !== edition) return location.reload();
      if (state.failure) show(state.failure, "#8b1a1a");
      else show(state.building ? "Rendering…" : "", "#333");
    } catch {
      show("The preview has stopped.", "#333");
      wait = 3000;
    }
    setTimeout(ask, wait);
  }
  ask();
})();
