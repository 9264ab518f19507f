/**
 * Gives a map with several frames a slider and a button that plays them.
 * @param {HTMLElement} figure
 */
function animate(figure) {
  const frames = [...figure.querySelectorAll(".frame")];
  if (frames.length < 2) return;
  const last = String(frames.length - 1);
  const slider = Object.assign(document.createElement("input"), {
    type: "range",
    max: last,
    value: last,
    ariaLabel: "Time",
  });
  const button = Object.assign(document.createElement("button"), { textContent: "Play" });
  figure.appendChild(document.createElement("figcaption")).append(button, slider);

  let timer = 0;
  const show = () =>
    frames.forEach((frame, at) =>
      frame.setAttribute("display", at === slider.valueAsNumber ? "inline" : "none"),
    );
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
  button.onclick = () => {
    if (timer) return pause();
    timer = setInterval(advance, 120);
    button.textContent = "Pause";
  };
}

document.querySelectorAll("figure").forEach(animate);
