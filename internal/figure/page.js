// Draws each figure of the page, and gives it what Plotly's JSON cannot say.

function draw(figure) {
  const plot = figure.querySelector(".plot"), waiting = plot.firstElementChild;
  if (!window.Plotly) {
    waiting.prepend("Plotly did not load. ");
    return;
  }
  const spec = JSON.parse(figure.querySelector("script").textContent);
  // The caption has the title, where it can wrap, and the controls are the browser's own.
  const {title, margin, sliders, updatemenus, ...layout} = spec.layout;
  const config = {
    ...spec.config,
    modeBarButtonsToRemove: [...spec.config.modeBarButtonsToRemove, "toImage"],
    modeBarButtonsToAdd: ["png", "svg"].map(format => downloadButton(format, {title, margin}, figure.querySelector("h2").textContent)),
  };
  waiting.remove();
  letSwipesScroll(plot);
  Plotly.newPlot(plot, {data: spec.data, frames: spec.frames, layout: {...layout, margin: {...margin, t: 8}}, config}).then(() => {
    if (layout.scene) tendScene(plot);
    if (sliders) figure.append(controls(plot, sliders[0].steps, updatemenus[0].buttons[0].args[1].frame.duration));
  }, error => { plot.textContent = "Plotly could not draw this figure: " + error; });
}

function downloadButton(format, heading, name) {
  return {
    name: format, title: "Download as " + format.toUpperCase(), icon: format == "png" ? Plotly.Icons.camera : Plotly.Icons.disk,
    click: plot => Plotly.downloadImage(
      {data: plot.data, layout: {...plot.layout, ...heading}},
      {format, width: 800, height: 600, filename: name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80) || "figure"}),
  };
}

// Plotly never sees a touch. A tap still reaches it, as a click.
function letSwipesScroll(plot) {
  for (const type of ["touchstart", "touchmove", "touchend"]) {
    plot.addEventListener(type, event => event.stopPropagation(), {capture: true, passive: true});
  }
}

function tendScene(plot) {
  // The sheet would take the hover from the points behind it.
  const passThroughSheet = () => {
    for (const trace of Object.values(plot._fullLayout.scene._scene.traces)) {
      if (trace.surface) trace.surface.drawPick = () => {};
    }
  };
  passThroughSheet();
  plot.on("plotly_afterplot", passThroughSheet);

  // A scene is sized by its height, so a narrow one needs the camera further back.
  let distance = 1;
  new ResizeObserver(() => {
    const wanted = Math.max(1, 560 / plot.clientWidth), {x, y, z} = plot.layout.scene.camera.eye, factor = wanted / distance;
    if (factor == 1 || !isFinite(factor)) return;
    distance = wanted;
    Plotly.relayout(plot, {"scene.camera.eye": {x: x * factor, y: y * factor, z: z * factor}});
  }).observe(plot);
}

function controls(plot, steps, pace) {
  const bar = document.querySelector("template").content.firstElementChild.cloneNode(true);
  const [play, pause] = bar.querySelectorAll("button"), slider = bar.querySelector("input"), caption = bar.querySelector("output");
  let timer;
  const label = () => { caption.value = slider.ariaValueText = steps[slider.value].label; };
  const show = () => {
    label();
    // A frame that a later one overtakes is rejected, which is no fault.
    Plotly.animate(plot, ...steps[slider.value].args).catch(error => { if (error) throw error; });
  };
  const stop = () => clearInterval(timer);
  slider.value = slider.max = steps.length - 1;
  label();
  slider.oninput = () => { stop(); show(); };
  pause.onclick = stop;
  play.onclick = () => {
    stop();
    if (slider.value == slider.max) slider.value = 0;
    show();
    timer = setInterval(() => {
      slider.stepUp();
      show();
      if (slider.value == slider.max) stop();
    }, pace);
  };
  return bar;
}

addEventListener("DOMContentLoaded", () => document.querySelectorAll("figure").forEach(draw));
