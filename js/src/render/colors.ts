// Colours as integers, and the light and the dark theme.
import { THEME_COLORS } from "../shared";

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

/** 256 colours that pass evenly through the stops. */
function gradient(stops: string[]): Int32Array {
  return Int32Array.from({ length: 256 }, (_, i) => {
    const at = (i / 255) * (stops.length - 1);
    const low = Math.min(Math.floor(at), stops.length - 2);
    return mix(rgb(stops[low]), rgb(stops[low + 1]), Math.round((at - low) * 256));
  });
}

/** Sixteen evenly spaced colours of a gradient, for CSS or an SVG. */
export function gradientStops(colors: Int32Array): string[] {
  return Array.from({ length: 16 }, (_, i) => css(colors[i * 17]));
}

function themeNamed(name: "light" | "dark") {
  const colors = THEME_COLORS[name];
  return {
    name,
    paper: rgb(colors.paper),
    ink: rgb(colors.ink),
    muted: rgb(colors.muted),
    guide: rgb(colors.guide),
    land: rgb(colors.land),
    coast: rgb(colors.coast),
    edge: rgb(colors.edge),
    negative: rgb(colors.negative),
    accent: rgb(colors.accent),
    neutral: rgb(colors.neutral),
    missing: rgb(colors.missing),
    chance: rgb(colors.chance),
    categories: colors.categories.map(rgb),
    sequential: gradient(colors.sequential),
    diverging: gradient(colors.diverging),
    selection: gradient([colors.neutral, colors.accent]),
    angle: gradient(colors.angle),
    concentration: gradient(colors.concentration),
  };
}

export type Theme = ReturnType<typeof themeNamed>;

export const THEMES = { light: themeNamed("light"), dark: themeNamed("dark") };
