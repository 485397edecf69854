// One panel of plot.effects: a number's curve, a feature's labels, or a pair.
import { plainText } from "../core/cell.ts";
import { formatNumber, grouped, percent } from "../core/text.ts";
import { dateTexts, numberTexts } from "../core/value_texts.ts";
import type { Distribution, Effects } from "../evaluate/effects.ts";
import { Z_95 } from "../math/probability.ts";
import {
  evenlySpaced,
  extent,
  firstAtLeast,
  greatest,
  indicesWhere,
  largestSize,
  range,
  thinned,
} from "../math/vectors.ts";
import { axisShares } from "../models/additive/basis.ts";
import type { GridTerm } from "../predict/terms.ts";
import type { Interval, RecipeStep } from "../recipe/step.ts";
import { nodeCount, nodeValues } from "../recipe/steps/grid.ts";
import { axisUnit } from "../recipe/units.ts";
import type { Band, Cells, Mark, Panel, Trace } from "../view/chart.ts";
import { positionsOn } from "../view/ticks.ts";

/** What all panels share. */
export interface EffectScene {
  readonly all: readonly Effects[];
  readonly names: readonly string[];
  /** The classes to draw, by label, each under its own option if there are several. */
  readonly classes: readonly string[];
}

/** A feature, and where its rows lie. */
export interface ShownFeature {
  readonly step: RecipeStep;
  readonly rows: Distribution;
}

export const HELD_BACK = "held back";
const CURVE_POINTS = 50;
const MOST_LABELS = 12;
/** Odds of e^15 are already three million to 1, and a Gaussian's tail would flatten everything else. */
const GREATEST_EFFECT = 15;
/** At most this share of the rows at either end is left out of a curve, if that makes it this much narrower. */
const FAR = { share: 0.01, width: 0.75 };
/** A tick under a curve marks each such share of the rows. */
const TICK_SHARE = 0.05;

interface Series {
  readonly look: { name?: string; color: number; option?: number };
  readonly values: number[];
  /** Where `monotone` binds. */
  readonly heldBack: readonly Interval[];
  /** The 95% interval, where the model has one. */
  readonly interval?: { low: number[]; high: number[] };
}

/** A feature's place in a model, or -1. */
function placeIn({ model }: Effects, step: RecipeStep): number {
  return model.recipe.steps.findIndex(({ name, kind }) => name === step.name && kind === step.kind);
}

/** For each class, and each model that has the feature, its effect at some cells. */
function seriesOf(
  { all, names, classes }: EffectScene,
  { step }: ShownFeature,
  cells: readonly (number | string | null)[],
): Series[][] {
  const byModel = all.flatMap((effects, color) => {
    const j = placeIn(effects, step);
    return j < 0 ? [] : {
      effects,
      color,
      heldBack: effects.heldBack(j),
      found: cells.map((cell) => effects.of(j, cell)),
      allErrors: cells.map((cell) => effects.errorsOf(j, cell)),
    };
  });
  return classes.map((label, option) =>
    byModel.flatMap(({ effects, color, found, allErrors, heldBack }) => {
      const k = effects.model.classes.indexOf(label);
      if (k < 0) return [];
      const values = found.map((ofClasses) => ofClasses[k]);
      const errors = allErrors.map((ofClasses) => ofClasses?.[k]);
      const edge = (side: number): number[] => values.map((value, i) => value + side * Z_95 * errors[i]!);
      const look = {
        name: all.length > 1 ? names[color] : undefined,
        color,
        option: classes.length > 1 ? option : undefined,
      };
      return {
        look,
        values,
        heldBack,
        interval: errors.includes(undefined) ? undefined : { low: edge(-1), high: edge(1) },
      };
    })
  );
}

/** An effect may be infinite, which cannot be drawn. This one is far off any scale. */
function drawable(effect: number): number {
  return Math.max(-100 * GREATEST_EFFECT, Math.min(100 * GREATEST_EFFECT, effect));
}

/** A number's cells, without the few far ones that would squeeze the others into a sliver. */
export function usualCells({ cells, shares }: Distribution): number[] {
  const all = cells as number[];
  let reached = 0;
  const ends = shares.map((share) => reached += share);
  const first = firstAtLeast(ends, FAR.share);
  const last = Math.min(all.length - 1, firstAtLeast(ends, 1 - FAR.share));
  const width = all[last] - all[first];
  return width > 0 && width < FAR.width * (all.at(-1)! - all[0]) ? all.slice(first, last + 1) : all;
}

/** A cell's rows are taken to be spread towards its neighbours, unless it has so many that they must be ties. */
function quantilesOf({ cells, shares }: Distribution): number[] {
  const values = cells as number[];
  const areWhole = values.every(Number.isInteger);
  let reached = 0;
  const ends = shares.map((share) => reached += share);
  return evenlySpaced(TICK_SHARE, 1 - TICK_SHARE, 1 / TICK_SHARE - 1).map((share) => {
    const i = Math.min(values.length - 1, firstAtLeast(ends, share));
    const past = 0.5 - (ends[i] - share) / shares[i];
    const neighbour = values[i + Math.sign(past)];
    if (neighbour === undefined || shares[i] > 2 / values.length) return values[i];
    const value = values[i] + Math.abs(past) * (neighbour - values[i]);
    return areWhole ? Math.round(value) : value;
  });
}

function heldMarks({ look, values, heldBack }: Series, x: readonly number[]): Trace[] {
  const held = indicesWhere(x.length, (i) => heldBack.some(([low, high]) => x[i] >= low && x[i] <= high));
  if (held.length === 0) return [];
  return [{
    kind: "points",
    name: HELD_BACK,
    option: look.option,
    x: held.map((i) => x[i]),
    y: held.map((i) => drawable(values[i])),
  }];
}

function curvePanel(scene: EffectScene, feature: ShownFeature): Panel {
  const { step, rows } = feature;
  const known = usualCells(rows);
  // A step is drawn by a point just before it, and one on it.
  const jumps = scene.all.flatMap((effects) =>
    placeIn(effects, step) < 0 ? [] : [...effects.jumps(placeIn(effects, step))?.subarray(1) ?? []]
  );
  const [low, high] = extent([...known, ...jumps]);
  const aroundJumps = jumps.flatMap((
    jump,
  ) => [jump - 1e-6 * (high - low), jump, ...jump === high ? [high + (high - low) / 20] : []]);
  const x = [...new Set([...thinned(known, CURVE_POINTS), ...evenlySpaced(low, high, CURVE_POINTS), ...aroundJumps])]
    .sort((a, b) => a - b);
  const ticks = quantilesOf(rows).filter((tick) => tick >= known[0] && tick <= known.at(-1)!);
  const marks = seriesOf(scene, feature, x).flatMap((all): Mark[] => [
    ...all.flatMap(({ look, interval }): Band[] =>
      interval ? [{ ...look, name: undefined, kind: "band", x, ...interval }] : []
    ),
    ...all.map(({ look, values }): Trace => ({ ...look, kind: "line", x, y: values.map(drawable) })),
    ...all.flatMap((series) => heldMarks(series, x)),
    { kind: "ticks", option: all[0]?.look.option, x: ticks, y: [] },
  ]);
  const [[ofGap]] = seriesOf(scene, feature, [null]);
  // Where a gap is the mean, its effect is 0 but for rounding.
  const effect = scene.classes.length > 1 ? "" : `, with effect ${formatNumber(Number(ofGap.values[0].toFixed(9)), 3)}`;
  const gaps = step.missingShare > 1e-9 && `missing in ${percent(step.missingShare)}${effect}`;
  return {
    x: { title: gaps ? `${step.name} (${gaps})` : step.name, ...axisUnit(scene.all[0].model.recipe, step) },
    y: { title: "effect" },
    height: 150,
    marks,
  };
}

function labelPanel(scene: EffectScene, feature: ShownFeature): Panel {
  const { step, rows } = feature;
  const used = indicesWhere(rows.shares.length, (i) => rows.shares[i] > 0);
  const shown = greatest(rows.shares, Math.min(used.length, MOST_LABELS)).sort((a, b) => a - b);
  const cells = [...shown.map((i) => rows.cells[i]), ...step.missingShare > 0 ? [null] : []];
  const shares = [...shown.map((i) => rows.shares[i] * (1 - step.missingShare)), step.missingShare];
  const labels = cells.map((cell, i) => `${cell ?? "(missing)"} · ${percent(shares[i])}`);
  const y = range(cells.length);
  const marks = seriesOf(scene, feature, cells).flatMap((all) =>
    all.flatMap(({ look, values, interval }, place): Mark[] => {
      const held = values.map(drawable);
      const notes = values.map((value, i) => `${labels[i]}: ${formatNumber(value, 3)}`);
      const main: Mark = all.length === 1
        ? { ...look, kind: "bars", y, to: held, notes }
        : { ...look, kind: "points", x: held, y, notes };
      const hasWhiskers = interval && place === all.findIndex((each) => each.interval);
      return hasWhiskers
        ? [main, { kind: "whiskers", option: look.option, y, from: interval.low, to: interval.high }]
        : [main];
    })
  );
  const more = used.length > shown.length ? ` (the ${shown.length} commonest of ${grouped(used.length)} labels)` : "";
  return { x: { title: `effect of ${step.name}${more}` }, y: { title: "label", labels }, marks };
}

export function featurePanel(scene: EffectScene, feature: ShownFeature): Panel {
  return (feature.step.form === "codes" ? labelPanel : curvePanel)(scene, feature);
}

/** The span that holds every effect, and as much of their intervals as does not flatten them. */
function sharedSpan(panels: readonly Panel[]): [number, number] {
  const extentOf = (kinds: readonly string[]): [number, number] =>
    extent([
      0,
      ...panels.flatMap(({ y, marks }) =>
        positionsOn(y.labels ? "x" : "y", marks.filter(({ kind }) => kinds.includes(kind)))
      ),
    ]);
  const [least, most] = extentOf(["line", "bars", "points"]);
  const [lowest, highest] = extentOf(["band", "whiskers"]);
  const room = Math.max(0.5, (most - least) / 4);
  const low = Math.max(-GREATEST_EFFECT, Math.min(least, Math.max(lowest, least - room)));
  const high = Math.min(GREATEST_EFFECT, Math.max(most, Math.min(highest, most + room)));
  const margin = (high - low || 1) / 12;
  return [low - 1.5 * margin, high + margin / 2];
}

/** The features' panels with one scale of effects, so that a steeper curve or a longer bar is a greater effect. */
export function onOneScale(panels: readonly Panel[]): Panel[] {
  const span = sharedSpan(panels);
  const [low, high] = span;
  const held = (values: readonly number[]): number[] => values.map((value) => Math.max(low, Math.min(high, value)));
  const fitted = (mark: Mark, side: "x" | "y"): Mark => {
    if (mark.kind === "ticks") return { ...mark, y: mark.x.map(() => low + (high - low) / 24) };
    if (mark.kind === "whiskers") return { ...mark, from: held(mark.from), to: held(mark.to) };
    if (mark.kind === "bars") return { ...mark, to: held(mark.to) };
    return mark.kind === "points" ? { ...mark, [side]: held(mark[side]) } : mark;
  };
  return panels.map((panel) => {
    const side = panel.y.labels ? "x" : "y";
    return { ...panel, [side]: { ...panel[side], range: span }, marks: panel.marks.map((mark) => fitted(mark, side)) };
  });
}

/** A cell without rows is left blank. */
export function pairPanel({ classes }: EffectScene, effects: Effects, pair: GridTerm): Panel {
  const grid = pair.step;
  const [down, across] = grid.axes.map((axis, a) => {
    const source = pair.sources[a];
    const shares = axisShares(grid, a);
    const { isTime, unit } = axisUnit(effects.model.recipe, source);
    const texts = "knots" in axis
      ? [...isTime ? dateTexts([...axis.knots]) : numberTexts([...axis.knots], unit), "(missing)"]
      : nodeValues(axis, source).map((cell) => plainText(cell ?? "(missing)"));
    const nodes = indicesWhere(shares.length, (node) => shares[node] > 0);
    if (a === 0 && "knots" in axis) nodes.reverse(); // Numbers rise upwards.
    return { title: source.name, nodes, labels: nodes.map((node) => texts[node]) };
  });
  const nodes = down.nodes.map((a) => across.nodes.map((b) => a * nodeCount(grid.axes[1]) + b));
  const byNode = effects.ofPair(pair);
  const found = nodes.map((row) => row.map((node) => grid.means[node] > 0 ? byNode[node] : undefined));
  const marks = classes.map((label, option): Cells => {
    const k = effects.model.classes.indexOf(label);
    const values = found.map((row) => row.map((ofClasses) => ofClasses?.[k] ?? NaN));
    const reach = Math.max(0.5, largestSize(values.flat()));
    const textOf = (value: number): string => Number.isNaN(value) ? "no rows" : formatNumber(value, 2);
    return {
      kind: "cells",
      isSigned: true,
      option: classes.length > 1 ? option : undefined,
      shades: values.map((row) => row.map((value) => (1 + (value / reach || 0)) / 2)),
      texts: values.map((row) =>
        row.map((value) => classes.length > 1 || Number.isNaN(value) ? "" : value.toFixed(1).replace(/^-(0\.0)$/, "$1"))
      ),
      notes: values.map((row, a) => row.map((value, b) => `${down.labels[a]}, ${across.labels[b]}: ${textOf(value)}`)),
    };
  });
  return { x: { title: across.title, labels: across.labels }, y: { title: down.title, labels: down.labels }, marks };
}
