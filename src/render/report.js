/**
 * Gives a map with several frames a slider and a button that plays them.
 * @param {HTMLElement} figure
 */
function animate(figure) {
  const frames = [...figure.querySelectorAll(".frame")];
  const moment = figure.querySelector(".moment");
  if (frames.length < 2 || !moment) return;
  const last = String(frames.length - 1);
  const slider = Object.assign(document.createElement("input"), {
    type: "range",
    max: last,
    value: last,
    ariaLabel: "Time",
    // Or the browser would move it on coming back to the page, and tell no one.
    autocomplete: "off",
  });
  const button = Object.assign(document.createElement("button"), { textContent: "Play" });
  const player = Object.assign(document.createElement("div"), { className: "player" });
  player.append(button, slider);
  moment.after(player);

  let timer = 0;
  const show = () => {
    const shown = frames[slider.valueAsNumber];
    frames.forEach((frame) => frame.setAttribute("display", frame === shown ? "inline" : "none"));
    slider.ariaValueText = moment.textContent = shown.textContent;
  };
  const pause = () => {
    clearInterval(timer);
    timer = 0;
    button.textContent = "Play";
  };
  const advance = () => {
    slider.valueAsNumber = (slider.valueAsNumber + 1) % frames.length;
    show();
    if (slider.value === last) pause();
  };
  slider.oninput = show;
  addEventListener("pageshow", show);
  button.onclick = () => {
    if (timer) return pause();
    timer = setInterval(advance, 120);
    button.textContent = "Pause";
  };
}

document.querySelectorAll("figure").forEach(animate);
