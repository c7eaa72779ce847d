// The controls that choose a step, and the chart of every step's time.
function element(tag, text, attributes = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, attributes);
}

class StepPicker {
  // A step's `from` and `to` bound what the page holds of it.
  constructor(kinds, onChoice) {
    this.kinds = kinds;
    for (const kind of kinds) {
      kind.steps = kind.steps.map(([number, start, duration, ahead, held], place) => {
        return { kind, place, number, start, duration, isHeld: held !== null, from: start - ahead, to: start + Math.max(1, held ?? duration) };
      });
      kind.first = kind.steps.find((step) => step.number === kind.first);
      kind.longest = kind.steps.reduce((most, step) => Math.max(most, step.duration), 1);
    }
    this.select = document.getElementById("kind");
    this.input = document.getElementById("step");
    this.chart = document.getElementById("steps");
    this.select.append(...kinds.map((kind) => element("option", kind.name)));
    this.select.hidden = kinds.length < 2;
    this.select.addEventListener("change", () => onChoice(kinds[this.select.selectedIndex].first));
    this.input.addEventListener("change", () => onChoice(this.numbered(this.input.valueAsNumber)));
    for (const button of document.querySelectorAll("[data-steps]")) {
      button.addEventListener("click", () => onChoice(this.neighbour(Number(button.dataset.steps))));
    }
    this.chart.addEventListener("click", ({ offsetX }) => onChoice(this.longestAt(offsetX)));
  }

  // `train:3`, or a kind's name alone for its typical step. So is a number that the kind lacks.
  named(name) {
    const whole = this.kinds.find((kind) => kind.name === name);
    const [, kindName, number] = name?.match(/^(.*):(\d+)$/s) ?? [];
    const kind = whole ?? this.kinds.find((other) => other.name === kindName) ?? this.kinds[0];
    const numbered = kind.name === kindName && kind.steps.find((step) => step.number === Number(number));
    return numbered || kind.first;
  }

  // The kind may lack that number, and then it is the next in the direction of the change.
  numbered(number) {
    const { steps } = this.step.kind;
    if (Number.isNaN(number)) return this.step;
    if (number > this.step.number) return steps.find((step) => step.number >= number) ?? steps.at(-1);
    return steps.findLast((step) => step.number <= number) ?? steps[0];
  }

  neighbour(by) {
    return this.step.kind.steps[this.step.place + by] ?? this.step;
  }

  // Typical steps first, and those of the given kind before all others.
  held(kindName) {
    const kinds = this.kinds.toSorted((a, b) => (b.name === kindName) - (a.name === kindName));
    return kinds.flatMap((kind) => [kind.first, ...kind.steps.filter((step) => step.isHeld)]);
  }

  get pitch() {
    return Math.min(18, this.chart.clientWidth / this.step.kind.steps.length);
  }

  longestAt(x) {
    const first = Math.floor(x / this.pitch);
    const under = this.step.kind.steps.slice(first, Math.max(first + 1, Math.floor((x + 1) / this.pitch)));
    return under.reduce((best, step) => (step.duration > best.duration ? step : best), under[0] ?? this.step);
  }

  show(step) {
    this.step = step;
    const { steps } = step.kind;
    this.select.selectedIndex = this.kinds.indexOf(step.kind);
    Object.assign(this.input, { min: steps[0].number, max: steps.at(-1).number, value: step.number });
    for (const control of [this.input, this.chart, ...document.querySelectorAll("[data-steps]")]) control.hidden = steps.length < 2;
    const facts = [`${steps.length > 1 ? `Step ${step.number} took` : "Length:"} ${formatTime(step.duration)}`];
    if (steps.length > 2 && step.duration === step.kind.longest) facts.push("the slowest");
    if (step.isHeld && step.to < step.start + step.duration) facts.push(`the page has room for its first ${formatTime(step.to - step.start)}`);
    document.getElementById("step-facts").textContent = facts.join(", ");
  }

  draw(colours) {
    const { chart, pitch, step: chosen } = this;
    const [width, height] = [chart.clientWidth, chart.clientHeight];
    Object.assign(chart, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = chart.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    for (const step of [...chosen.kind.steps, chosen]) {
      const tall = Math.max(2, (height * step.duration) / step.kind.longest);
      pen.fillStyle = step === chosen ? colours.accent : step.isHeld ? colours.call : colours.line;
      pen.fillRect(step.place * pitch, height - tall, Math.max(step === chosen ? 2 : 1, pitch - (pitch > 3 ? 1.5 : 0)), tall);
    }
  }
}
