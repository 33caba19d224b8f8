import { compact, duration } from "../format";
import type { Axis } from "./chart";

const [minute, hour] = [60, 3600];

export const timeAxis: Axis = {
  label: "Time",
  format: duration,
  steps: [
    ...[0.01, 0.1, 0.5, 1, 2, 5, 10, 15, 30],
    ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * minute),
    ...[1, 2, 5, 10, 20, 50, 100, 500, 5000].map((hours) => hours * hour),
  ],
};

export const gamesAxis: Axis = { label: "Games", format: compact };
