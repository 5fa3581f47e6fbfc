// Timers that run inside the lab's page, so that the test driver's delays are not counted.
window.probes = {
  nextFrame: () => new Promise(requestAnimationFrame),

  waitUntil(predicate) {
    const html = document.documentElement;
    return new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!predicate(html.dataset)) return;
        observer.disconnect();
        resolve();
      });
      observer.observe(html, { attributes: true });
    });
  },

  openLink(link) {
    location.hash = link;
    return new Promise((resolve) =>
      addEventListener("hashchange", () => resolve(), { once: true }),
    );
  },

  /** The left, top, width and height of the map's plot in the window. */
  getPlotBounds() {
    const canvas = document.querySelector(".map canvas");
    const [left, top, width, height] = canvas.dataset.frame.split(",").map(Number);
    const box = canvas.getBoundingClientRect();
    return [box.left + left, box.top + top, width, height];
  },

  /** Milliseconds from pressing a button to every round being computed and drawn. */
  async measureClick(name) {
    const button = [...document.querySelectorAll("button")].find((b) => b.textContent === name);
    await this.nextFrame();
    await this.nextFrame();
    const startTime = performance.now();
    const done = this.waitUntil(({ run }) => run === "done");
    button.click();
    await done;
    return performance.now() - startTime;
  },

  /** Moves a slider on every frame. Counts frames, new models and the longest main-thread task. */
  async sweepSlider(label, seconds, getValue) {
    const slider = document.querySelector(`input[type=range][aria-label="${label}"]`);
    slider.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
    const counts = await this.countFrames(seconds, (frame) => {
      slider.value = getValue(frame, Number(slider.max));
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    });
    slider.dispatchEvent(new PointerEvent("pointerup", { bubbles: true }));
    return counts;
  },

  /** Drags round the middle of the map. The driver has already pressed the mouse on a point. */
  dragInCircle(seconds) {
    const canvas = document.querySelector(".map canvas");
    const [left, top, width, height] = this.getPlotBounds();
    return this.countFrames(seconds, (frame) => {
      const clientX = left + width * (0.5 + 0.2 * Math.cos(frame / 9));
      const clientY = top + height * (0.5 + 0.2 * Math.sin(frame / 9));
      canvas.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY, isPrimary: true }));
    });
  },

  async countFrames(seconds, onFrame = () => {}) {
    let longest = 0;
    const tasks = new PerformanceObserver((list) => {
      longest = Math.max(longest, ...list.getEntries().map((task) => task.duration));
    });
    tasks.observe({ type: "longtask" });
    const [startTime, modelsBefore] = [await this.nextFrame(), this.models];
    let frames = 0;
    while ((await this.nextFrame()) - startTime < 1000 * seconds) onFrame(frames++);
    tasks.disconnect();
    return { frames: frames / seconds, models: (this.models - modelsBefore) / seconds, longest };
  },

  models: 0,
};

// Counts the runs that reach their end. Each is drawn as it arrives.
window.Worker = class extends Worker {
  constructor(...options) {
    super(...options);
    this.addEventListener("message", ({ data: { block } }) => {
      if (!block) return;
      const header = new Uint8Array(block, 4, new DataView(block).getUint32(0, true));
      if (new TextDecoder().decode(header).includes('"bestRound"')) window.probes.models++;
    });
  }
};
