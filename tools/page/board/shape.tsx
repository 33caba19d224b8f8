import type { JSX } from "preact";

// A circle, a square, a diamond and a hexagon, so that pieces differ by more than colour.
const outlines = [
  "M-.41 0a.41.41 0 1 0 .82 0a.41.41 0 1 0-.82 0z",
  "M-.27-.37h.54q.1 0 .1.1v.54q0 .1-.1.1h-.54q-.1 0-.1-.1v-.54q0-.1.1-.1z",
  "M0-.48L.48 0L0 .48L-.48 0z",
  "M-.44 0L-.22-.385H.22L.44 0L.22.385H-.22z",
];

export interface ShapeProps {
  look: number;
  mark?: string;
  label?: string;
}

export function Shape({ look, mark = "", label }: ShapeProps): JSX.Element {
  return (
    <g class={`shape look-${look} ${mark}`}>
      <path d={outlines[look]} />
      {label && <text>{label}</text>}
      {mark === "protected" && (
        <path class="emblem" d="M0-.22L.18-.15V0Q.18.16 0 .24Q-.18.16-.18 0V-.15z" />
      )}
      {mark === "winning" && (
        <path class="emblem" d="M0-.22L.06-.06L.22 0L.06.06L0 .22L-.06.06L-.22 0L-.06-.06z" />
      )}
    </g>
  );
}

export function Key({ children, ...shape }: ShapeProps & { children: string }): JSX.Element {
  return (
    <span>
      <svg class="token" viewBox="-.55 -.55 1.1 1.1" aria-hidden>
        <Shape {...shape} />
      </svg>
      {children}
    </span>
  );
}
