// A scene as a picture that can be clicked.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Game, Move, Path, Piece, Scene } from "../answers";
import { seatName } from "./drawings";
import { type Click, type Layout, lookIn, pieceId, pointsOf, translate } from "./layout";
import { Badges, Captures, type Marks, MarkTrails, Threats } from "./marks";
import { type Motion, Mover } from "./motion";
import { useTaps } from "./navigation";
import type { Picker } from "./picker";
import { Shape } from "./shape";
import { Trail } from "./trail";

interface Props {
  game: Game;
  layout: Layout;
  scene: Scene;
  picker: Picker;
  /** The moves that led here, the last one last. */
  recent: Move[];
  motion?: Motion;
  marks?: Marks;
  onMove?: (move: string) => void;
}

type Target = Extract<Click, { kind: "target" }>;

function isTarget(click: Click): click is Target {
  return click.kind === "target";
}

/** The board is one stop for the Tab key, and the arrow keys move within it. */
function button(picker: Picker, id: string, name: string): JSX.IntrinsicElements["g"] {
  return {
    role: "button",
    tabindex: -1,
    "aria-label": name,
    onClick() {
      picker.click(id);
    },
    onKeyDown(event) {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      picker.click(id);
    },
  };
}

function placeName(layout: Layout, place: string): string {
  return layout.placeName?.(place) ?? place;
}

function shapeOf(layout: Layout, { seat, mark, label }: Omit<Piece, "place">): JSX.Element {
  return <Shape look={lookIn(layout, seat)} mark={mark} label={label} />;
}

function Pieces({ game, layout, scene, picker, motion }: Props): JSX.Element {
  const paths = motion?.move.paths ?? [];
  const origins = paths.map(({ seat, places }) =>
    scene.pieces.find((piece) => piece.seat === seat && piece.place === places[0]),
  );
  const seen = new Map<string, number>();
  return (
    <g>
      {scene.pieces.map((piece) => {
        const id = pieceId(piece.seat, piece.place);
        const nth = seen.get(id) ?? 0;
        seen.set(id, nth + 1);
        if (origins.includes(piece)) return null;
        const wanted = picker.next.some((click) => click.id === id);
        return (
          <g
            key={`${id} ${nth}`}
            class={`piece ${wanted ? "wanted" : ""} ${picker.holds(id) && nth === 0 ? "held" : ""}`}
            data-click={id}
            transform={translate(layout.point(piece.seat, piece.place, nth))}
            {...(picker.allows(id) &&
              button(
                picker,
                id,
                `${seatName(game, piece.seat)} piece, ${placeName(layout, piece.place)}`,
              ))}
          >
            <circle class="halo" r={0.56} />
            {shapeOf(layout, piece)}
          </g>
        );
      })}
      {paths.map((path, nth) => (
        <Mover key={`${motion?.before.position ?? ""} ${nth}`} {...{ layout, paths, nth }}>
          {shapeOf(layout, origins[nth] ?? { seat: path.seat })}
        </Mover>
      ))}
    </g>
  );
}

function Targets(props: Props & { onHover: (id?: string) => void }): JSX.Element {
  const { layout, picker, onHover } = props;
  const targets = picker.next.filter(isTarget);
  // Where nearly every square will do, marks on them all would say nothing.
  const quiet = targets.every(({ path }) => path.places.length === 1);
  return (
    <g class={quiet ? "quiet" : ""}>
      {targets.map(({ id, path, label }) => {
        const at = pointsOf(layout, path).at(-1) ?? layout.box;
        const area = layout.area?.(at) ?? { x: at.x - 0.5, y: at.y - 0.5, width: 1, height: 1 };
        const victims = picker.victims(id);
        const covers = props.scene.pieces.some(({ place }) => place === path.places.at(-1));
        const enter = (): void => {
          onHover(id);
        };
        const leave = (): void => {
          onHover();
        };
        return (
          <g
            key={id}
            class={`target look-${lookIn(layout, path.seat)}`}
            data-click={id}
            {...button(
              picker,
              id,
              `To ${placeName(layout, path.places.at(-1) ?? "")}${victims.length > 0 ? ", capturing" : ""}`,
            )}
            onPointerEnter={enter}
            onFocus={enter}
            onPointerLeave={leave}
            onBlur={leave}
          >
            <rect {...area} />
            <g transform={`${translate(at)} scale(${layout.leaps ? 1.15 : 1.35})`}>
              <circle
                class={covers ? "around" : ""}
                r={covers ? 0.38 : label || !layout.leaps ? 0.26 : 0.13}
              />
              {!covers && <text>{label}</text>}
            </g>
          </g>
        );
      })}
    </g>
  );
}

export function Board(props: Props): JSX.Element {
  const { layout, scene, picker, recent, motion, marks, onMove } = props;
  const [hovered, setHovered] = useState<string>();
  const taps = useTaps();
  const planned = [...picker.chosen, ...picker.next.filter(({ id }) => id === hovered)]
    .filter(isTarget)
    .map(({ path }) => path);
  const trails = (paths: Path[], kind: string): JSX.Element[] =>
    paths.map((path, i) => <Trail key={i} layout={layout} path={path} kind={kind} />);
  const last = recent.at(-1);
  const attended = picker.clear ? [] : (last?.paths ?? []);
  const hasRivals = picker.rivals.length > 0;
  const shown = hasRivals ? { offers: picker.rivals } : !motion && marks;
  // A letter on a square that is on offer would play its own move in place of the chosen one.
  const covered = picker.clear ? picker.next.filter(isTarget).map(({ path }) => path) : [];
  const landed = motion ? recent.slice(0, -1) : recent;
  const { x, y, width, height } = layout.box;
  return (
    <svg
      class="board"
      viewBox={`${x} ${y} ${width} ${height}`}
      role="group"
      aria-label={onMove ? "Board. Arrow keys choose, and Enter plays." : "Board"}
      tabindex={onMove && 0}
      {...taps}
    >
      {layout.ground(scene, last)}
      {trails(
        recent.flatMap(({ paths }) => paths),
        "past",
      )}
      <Captures layout={layout} pieces={landed.flatMap(({ captured }) => captured ?? [])} />
      {attended.map((path) => layout.attendant?.(path))}
      {!hasRivals && trails(planned, "strong")}
      {shown && <MarkTrails layout={layout} marks={shown} />}
      <Pieces {...props} />
      <Threats layout={layout} pieces={picker.threatened} />
      <Targets {...props} onHover={setHovered} />
      {shown && <Badges {...{ layout, scene, covered, onMove }} offers={shown.offers} />}
    </svg>
  );
}
