// The run over time: its frames, and its laps.

import { Chart } from "./chart.js";
import { button, byId, element, press } from "./dom.js";
import {
  count,
  counted,
  figure,
  isModelledKind,
  markedText,
  meter,
  nameOf,
  percent,
  share,
} from "./figures.js";
import { Table } from "./table.js";

/** @import { Profile, Row } from "./data.d.ts" */

/**
 * @param {Profile} profile
 * @param {(routine: number) => void} showRoutine
 */
export function showFrames(profile, showRoutine) {
  const { timeline, cyclesPerFrame, split } = profile;
  const { busy, worst, firstFrame, marks } = timeline;
  const indices = worst.map(({ frame }) => frame - firstFrame);
  const table = frameTable(profile, showRoutine);
  const buttons = worst.map(({ frame }, rank) =>
    button(count(frame), () => chart.choose(indices[rank])),
  );
  // A frame keeps only its sum, which holds modelled time if the run has any.
  const isModelled = split.trap + split.interrupt > 0;

  const chart = new Chart(byId("frame-chart"), {
    label: "Busy cycles in each frame",
    values: busy,
    firstNumber: firstFrame,
    limit: { value: cyclesPerFrame, label: "a whole frame" },
    alarms: new Set(indices),
    pins: [
      ...indices.map((index) => ({ index, label: "▼", className: "pin" })),
      ...marks.map(({ name, frame }) => ({
        index: frame - firstFrame,
        label: name,
        className: "mark",
      })),
    ],
    describe: (index) => [
      element("b", "", `Frame ${count(firstFrame + index)}`),
      " was busy for ",
      figure(counted(busy[index], "cycle"), isModelled),
      ", ",
      figure(share(busy[index], cyclesPerFrame), isModelled),
      " of a frame",
    ],
    onChoose(index) {
      const rank = indices.indexOf(index);
      if (rank < 0) return;
      press(buttons, rank);
      table.show(worst[rank].rows.filter((row) => row.own > 0));
    },
  });
  byId("worst-frames").append(...buttons);
  byId("worst-frame").append(table.element);
  chart.choose(indices[0] ?? 0);
}

/**
 * @param {Profile} profile
 * @param {(routine: number) => void} showRoutine
 * @returns {Table<Row>}
 */
function frameTable({ routines, cyclesPerFrame }, showRoutine) {
  /** @type {(row: Row, text: string) => Node | string} */
  const own = (row, text) => figure(text, isModelledKind(routines[row.routine].kind));
  return new Table("What the frame did", [
    {
      title: "Routine",
      className: "name",
      cell: ({ routine }) => button(nameOf(routines[routine]), () => showRoutine(routine), "link"),
    },
    { title: "Calls", cell: (row) => count(row.calls) },
    {
      title: "Self cycles",
      cell: (row) =>
        meter(
          own(row, count(row.own)),
          percent(row.own, cyclesPerFrame),
          routines[row.routine].kind,
        ),
    },
  ]);
}

/** @param {Profile} profile */
export function showLaps({ laps, cyclesPerFrame, secondsPerCycle }) {
  const { cycles, framesAllowed, isModelled } = laps;
  const late = new Set(laps.late);
  const longest = cycles.reduce((best, one, index) => (one > cycles[best] ? index : best), 0);
  const chart = new Chart(byId("lap-chart"), {
    label: "Cycles in each lap",
    values: cycles,
    firstNumber: 1,
    limit: { value: framesAllowed * cyclesPerFrame, label: counted(framesAllowed, "frame") },
    alarms: late,
    pins: [{ index: longest, label: "▼", className: "pin" }],
    describe: (index) => [
      element("b", "", `Lap ${count(index + 1)}`),
      " took ",
      figure(counted(cycles[index], "cycle"), isModelled),
      ", ",
      figure(`${(1000 * cycles[index] * secondsPerCycle).toFixed(3)} ms`, isModelled),
      late.has(index) ? ", and was late" : "",
    ],
  });
  chart.choose(longest);
  for (const part of markedText(laps.report)) byId("lap-report").append(part);
}
