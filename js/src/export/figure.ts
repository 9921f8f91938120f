// The two views and their legend as an SVG, and that SVG as a PNG.
import { h } from "../controls/dom";
import { shadeEdges } from "../raster/edge-density";
import { printedSwatches } from "../render/coloring";
import { css, gradientStops, type Rgb } from "../render/colors";
import { eachEdge, edgeStroke, isDense, withLinesOnly } from "../render/edge-lines";
import { eachNode } from "../render/node-discs";
import type { NodeStyle } from "../render/node-style";
import type { Picture } from "../render/picture";
import { backdropOf, FONT_FAMILY, layerFacts, statusLine, textWidth } from "../render/picture-text";
import { trailPath } from "../render/trails";
import { GUIDES, LABELS, LIMITS, NODES, TRAILS } from "../shared";
import type { ViewContext } from "../views/context";
import type { Panel } from "../views/panel";

const LINE_HEIGHT = 20;
const NOTE_LINE_HEIGHT = 15;
const MARGIN = 12;
const TITLE_FONT = { "font-weight": 600, "font-size": 13 };
/** The pixels of a PNG, and of the shading of dense edges, for each CSS pixel. */
const PNG_SCALE = 3;
const SHADE_SCALE = 2;

type Attributes = Record<string, string | number>;

/** The DOM does the escaping, so users' labels stay text. */
function add(parent: Element, tag: string, attributes: Attributes, text?: string): Element {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, typeof value === "number" ? String(round(value)) : value);
  }
  // XML has no way to write control characters.
  if (text) element.textContent = text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");
  return element;
}

function round(value: number): number {
  return Math.round(value * 100) / 100;
}

/** Edges become SVG lines. If they are too many, their density goes in as an image. */
function addEdges(svg: Element, picture: Picture): void {
  if (isDense(picture.edges)) {
    const { width, height } = picture.camera;
    const shade = new ImageData(SHADE_SCALE * width, SHADE_SCALE * height);
    shadeEdges(shade, picture, false);
    const canvas = h("canvas", { width: shade.width, height: shade.height });
    canvas.getContext("2d")?.putImageData(shade, 0, 0);
    add(svg, "image", { width, height, href: canvas.toDataURL() });
  }
  const stroked = withLinesOnly(picture);
  eachEdge(stroked, 1, (x0, y0, x1, y1, strength) => {
    const { width, color, opacity, dashes } = edgeStroke(stroked, strength);
    add(svg, "path", {
      d: `M${[x0, y0, x1, y1].map(round).join(" ")}`,
      stroke: css(color),
      "stroke-width": width,
      "stroke-opacity": opacity,
      ...(dashes.length > 0 && { "stroke-dasharray": dashes.join(" ") }),
    });
  });
}

function addPicture(svg: Element, picture: Picture): void {
  const { theme, camera, screen, coloring } = picture;
  const stroke = (d: string, color: Rgb, more: Attributes) => {
    if (d) add(svg, "path", { d, fill: "none", stroke: css(color), ...more });
  };
  const rings = picture.land.map((ring) => {
    return `M${Array.from(ring, (value, k) => round(k % 2 ? camera.y(value) : camera.x(value))).join(" ")}Z`;
  });
  stroke(rings.join(""), theme.coast, {
    fill: css(theme.land),
    "fill-rule": "evenodd",
    "stroke-width": 0.5,
  });

  addEdges(svg, picture);
  stroke(picture.guides.map((line) => `M${line.map(round).join(" ")}`).join(""), theme.muted, {
    "stroke-opacity": GUIDES.opacity,
  });
  eachNode(picture, (node, radius, opacity, outline, fill) => {
    const disc = { cx: screen.x[node], cy: screen.y[node], fill: css(fill) };
    if (outline === null) add(svg, "circle", { ...disc, r: radius, "fill-opacity": opacity });
    else {
      // SVG centres an outline on the disc's edge, and the canvas draws it outside.
      add(svg, "circle", {
        ...disc,
        r: radius + NODES.outline_width / 2,
        stroke: css(outline),
        "stroke-width": NODES.outline_width,
        "stroke-opacity": NODES.outline_opacity,
      });
    }
  });
  for (const { node, line } of picture.trails ?? []) {
    const pen = { "stroke-width": TRAILS.width, "stroke-opacity": TRAILS.opacity };
    stroke(trailPath(line), coloring.colors[node], pen);
  }
  const backdrop = { fill: css(theme.paper), opacity: LABELS.background_opacity };
  for (const label of picture.labels) {
    const { text, x, y, emphasised } = label;
    add(svg, "rect", { ...backdropOf(label), ...backdrop });
    const bold = label.branch !== undefined && { "font-weight": 600 };
    const fill = css(emphasised ? theme.ink : theme.muted);
    add(svg, "text", { x, y: y + 3.5, fill, ...bold }, text);
  }
}

/** Lays the legend out in lines from `top`, and gives the y beneath it. */
function addLegend(
  svg: Element,
  { coloring, sizing, theme }: NodeStyle,
  top: number,
  right: number,
): number {
  let [x, y] = [MARGIN, top];
  // Takes room for an entry, on a new line if need be, and gives its left side.
  const reserve = (width: number) => {
    if (x + width > right) [x, y] = [MARGIN, y + LINE_HEIGHT];
    x += width + 10;
    return x - width - 10;
  };
  const write = (text: string, at = reserve(textWidth(text))) =>
    add(svg, "text", { x: at, y }, text);
  const addScale = (colors: Int32Array, [low, high]: string[]) => {
    write(low);
    const left = reserve(112);
    for (const [k, fill] of gradientStops(colors).entries()) {
      add(svg, "rect", { x: left + 7 * k, y: y - 8, width: 7.3, height: 8, fill });
    }
    write(high);
  };
  const { title, gradient, wheel } = coloring;
  if (title) write(title);
  if (gradient) addScale(gradient.colors, gradient.ends);
  if (wheel) addScale(theme.angle, ["0°", "360°"]);
  for (const { text, color } of printedSwatches(coloring, theme)) {
    const left = reserve(13 + textWidth(text));
    add(svg, "circle", { cx: left + 4.5, cy: y - 4, r: 4.5, fill: css(color) });
    write(text, left + 13);
  }
  if (sizing.title) write(sizing.title);
  return y + LINE_HEIGHT;
}

function wrapped(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.match(/\S+/g) ?? []) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && textWidth(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/** Both views as they stand, with the legend and the status line. */
export function figureElement({ session, style }: ViewContext, panels: Panel[]): Element {
  const { theme } = style.state;
  const { shown, graph } = session.state;
  if (!shown) throw new Error("There is no picture yet. Try again in a moment.");
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  add(svg, "rect", { width: "100%", height: "100%", fill: css(theme.paper) });
  const page = add(svg, "g", {
    "font-family": FONT_FAMILY,
    "font-size": LABELS.font_size,
    fill: css(theme.ink),
  });
  const top = MARGIN + LINE_HEIGHT;
  let [x, bottom] = [MARGIN, top];
  for (const { picture, canvas } of panels) {
    if (!picture) continue;
    const { width, height } = picture.camera;
    const box = { x, y: top, width, height };
    add(page, "text", { x, y: top - 7, ...TITLE_FONT }, canvas.ariaLabel ?? "");
    // SVG editors are too slow with more shapes, so a larger graph goes in as pixels.
    if (picture.weights.length <= LIMITS.vector_shapes) addPicture(add(page, "svg", box), picture);
    else add(page, "image", { ...box, href: canvas.toDataURL() });
    add(page, "rect", { ...box, fill: "none", stroke: css(theme.guide) });
    x += width + MARGIN;
    bottom = Math.max(bottom, top + height);
  }
  let y = addLegend(page, style.state, bottom + LINE_HEIGHT, x - MARGIN) - NOTE_LINE_HEIGHT;
  const facts = [statusLine(shown), ...layerFacts(session.state), shown.operator, graph?.signs];
  const notes = [facts.filter(Boolean).join(" · "), graph?.credit ?? ""];
  for (const line of notes.flatMap((note) => wrapped(note, x - 2 * MARGIN))) {
    y += NOTE_LINE_HEIGHT;
    add(page, "text", { x: MARGIN, y, fill: css(theme.muted) }, line);
  }
  const size = { width: x, height: y + MARGIN, viewBox: `0 0 ${x} ${y + MARGIN}` };
  for (const [name, value] of Object.entries(size)) svg.setAttribute(name, String(value));
  return svg;
}

export async function rasterized(svg: Blob): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
