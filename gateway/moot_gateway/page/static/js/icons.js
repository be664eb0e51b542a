// Line icons on a grid of 24.

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  alert: `${ring(12, 12, 9)}M12 7.5v5.5M12 16.3v.2`,
  bad: "M8 14V4H4v10zM8 14l4 7c2 0 3-1.5 2.5-3.5L14 15h4.5a2 2 0 0 0 2-2.4l-1.3-7a2 2 0 0 0-2-1.6H8",
  bolt: "M13 3L5 13.5h6L10.5 21 19 10.5h-6z",
  check: "M5 12.5l4.5 4.5L19 7.5",
  contrast: `${ring(12, 12, 8.5)}M12 3.5v17M12 8h7M12 12h8M12 16h7`,
  copy: "M9 9h11v11H9zM15 5.5V4H4v11h1.5",
  cross: "M6 6l12 12M18 6L6 18",
  download: "M12 4v11M7.5 10.5L12 15l4.5-4.5M5 20h14",
  file: "M6 3h8l5 5v13H6zM13.5 3v5.5H19M9.5 13h6M9.5 17h6",
  fork: `${ring(5, 12, 2)}${ring(19, 5.5, 2)}${ring(19, 18.5, 2)}M7 12c6 0 3-6.5 10-6.5M7 12c6 0 3 6.5 10 6.5`,
  globe: `${ring(12, 12, 9)}M3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18`,
  good: "M8 10v10H4V10zM8 10l4-7c2 0 3 1.5 2.5 3.5L14 9h4.5a2 2 0 0 1 2 2.4l-1.3 7a2 2 0 0 1-2 1.6H8",
  graph: `${ring(6, 17.5, 2.5)}${ring(18, 17.5, 2.5)}${ring(12, 6, 2.5)}M7.3 15.2l3.5-6.8M16.7 15.2l-3.5-6.8M8.5 17.5h7`,
  key: `${ring(8, 16, 4)}M11 13l9-9M16 8l3 3`,
  link: "M10 14l4-4M11 7l1.5-1.5a4.2 4.2 0 0 1 6 6L17 13M13 17l-1.5 1.5a4.2 4.2 0 0 1-6-6L7 11",
  menu: "M4 7h16M4 12h16M4 17h16",
  merge: "M4 6c8 0 4 6 12 6M4 18c8 0 4-6 12-6h4M17 8.5l3.5 3.5-3.5 3.5",
  plus: "M12 5v14M5 12h14",
  pulse: "M3 12h4l3-7 4 14 3-7h4",
  redo: "M19.5 13a7.5 7.5 0 1 1-2-6.2L20 9M20 4v5h-5",
  search: `${ring(10.5, 10.5, 6.5)}M15.5 15.5L20.5 20.5`,
  shield: "M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6zM8.5 12l2.5 2.5 4.5-5",
  sigma: "M18 7V5H6l7 7-7 7h12v-2",
  spark: "M12 3c1 6 3 8 9 9-6 1-8 3-9 9-1-6-3-8-9-9 6-1 8-3 9-9z",
  stop: "M6.5 6.5h11v11h-11z",
  thought: "M9.5 20.5h5M9.5 17c0-3-4-3.5-4-7.5a6.5 6.5 0 0 1 13 0c0 4-4 4.5-4 7.5z",
  tool: "M3.5 8h17v12h-17zM9 8V4.5h6V8M3.5 13.5h17M12 12v3",
  trash: "M4 7h16M9.5 7V4h5v3M6 7l1 13h10l1-13",
  up: "M12 19V5M6 11l6-6 6 6",
  upload: "M12 15V4M7.5 8.5L12 4l4.5 4.5M4 15v5h16v-5",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
