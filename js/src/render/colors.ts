import palettes from "../../../slepwidget/scene/palettes.json";

/** A colour as a canvas stores it: red in the lowest byte. */
export type Rgb = number;

export function rgb(hex: string): Rgb {
  const value = Number.parseInt(hex.slice(1), 16);
  return (value >> 16) | (value & 0xff00) | ((value & 0xff) << 16);
}

export function css(color: Rgb, alpha = 1): string {
  const channels = `${color & 0xff},${(color >> 8) & 0xff},${(color >> 16) & 0xff}`;
  return alpha === 1 ? `rgb(${channels})` : `rgba(${channels},${alpha})`;
}

/** `from`, moved `amount` 256ths of the way to `to`. Red and blue share one multiplication. */
export function mix(from: Rgb, to: Rgb, amount: number): Rgb {
  const rest = 256 - amount;
  const redBlue = ((from & 0xff00ff) * rest + (to & 0xff00ff) * amount + 0x800080) >>> 8;
  const green = ((from & 0xff00) * rest + (to & 0xff00) * amount + 0x8000) >>> 8;
  return (redBlue & 0xff00ff) | (green & 0xff00);
}

/** 256 colours through the stops. */
function ramp(stops: string[]): Int32Array {
  return Int32Array.from({ length: 256 }, (_, i) => {
    const at = (i / 255) * (stops.length - 1);
    const low = Math.min(Math.floor(at), stops.length - 2);
    return mix(rgb(stops[low]), rgb(stops[low + 1]), Math.round((at - low) * 256));
  });
}

const light = {
  dark: false,
  paper: rgb("#ffffff"),
  ink: rgb("#1c2430"),
  muted: rgb("#5b6675"),
  guide: rgb("#c3cad4"),
  land: rgb("#f0f2f5"),
  coast: rgb("#d3d9e1"),
  edge: rgb("#66758a"),
  negative: rgb("#d1392f"),
  accent: rgb("#1f68d1"),
  neutral: rgb("#98a2b0"),
  missing: rgb("#4a4f57"),
  categories: palettes.categories.map(rgb),
  sequential: ramp(palettes.sequential),
  diverging: ramp(palettes.diverging),
  angle: ramp(palettes.angle),
  concentration: ramp(["#eef2f8", "#a9c8f0", "#2f74d6"]),
};

export type Theme = typeof light;

const dark: Theme = {
  dark: true,
  paper: rgb("#15181d"),
  ink: rgb("#e8ecf2"),
  muted: rgb("#a0aab8"),
  guide: rgb("#454e5b"),
  land: rgb("#20252d"),
  coast: rgb("#343c48"),
  edge: rgb("#8998ad"),
  negative: rgb("#ff6f61"),
  accent: rgb("#6aa9ff"),
  neutral: rgb("#76808f"),
  missing: rgb("#d5d9df"),
  categories: palettes.categories_dark.map(rgb),
  sequential: ramp(palettes.sequential_dark),
  diverging: ramp(palettes.diverging_dark),
  angle: ramp(palettes.angle).map((color) => mix(color, rgb("#ffffff"), 30)),
  concentration: ramp(["#1e242d", "#284c80", "#5b9cf5"]),
};

export const THEMES = { light, dark };
