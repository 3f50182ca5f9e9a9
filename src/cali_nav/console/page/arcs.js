const STYLES = [
  ["open", "#ffffffb0", 1],
  ["vetoed", "#ff4033", 1.5],
  ["chosen", "#00222cc0", 5],
  ["chosen", "#1ad9ff", 3.2],
];

export function strokeSegments(context, ends, colour, width) {
  Object.assign(context, { strokeStyle: colour, lineWidth: width, lineCap: "round" });
  context.beginPath();
  ends.forEach((end, index) => (index % 2 ? context.lineTo(...end) : context.moveTo(...end)));
  context.stroke();
}

export function strokeArcs(context, arcs, unit) {
  for (const [name, colour, width] of STYLES) strokeSegments(context, arcs[name] ?? [], colour, width * unit);
}
