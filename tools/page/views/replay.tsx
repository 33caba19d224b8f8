import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Frame, Replay, Review } from "../answers";
import { type Answer, isReport, useAnswer } from "../ask";
import { lookOf, seatName, teamName } from "../board/drawings";
import { Table } from "../board/table";
import { Token } from "../board/token";
import { range, signed, whole } from "../format";
import { useKeys } from "../keys";
import { Chart, type Line, type Plot } from "../parts/chart";
import { MoveList } from "../parts/move_list";
import { Panel, Problem } from "../parts/panel";
import { outcome, Seats } from "../parts/seats";
import { link } from "../route";

/** The indices of the few moves that lost the most, in the order played. */
function worstMoves(review?: Review): number[] {
  const [most, leastLoss] = [5, 0.04];
  const loss = (i: number): number => review?.verdicts[i]?.loss ?? 0;
  return range(review?.verdicts.length ?? 0)
    .filter((i) => loss(i) >= leastLoss)
    .toSorted((a, b) => loss(b) - loss(a))
    .slice(0, most)
    .toSorted((a, b) => a - b);
}

function valuePlot({ game, moves }: Replay, review: Review, seek: (ply: number) => void): Plot {
  const colours = ["#dc4b3e", "#2a9d68", "#2f86d6", "#c79a12"];
  const x = [...review.values.keys()];
  // Of two teams, one's value says it all.
  const lines = range(game.teams === 2 ? 1 : game.teams).map((team): Line => ({
    label: teamName(game, team),
    colour: colours[lookOf(game, team)] ?? "",
    x,
    y: review.values.map((values) => values?.[team] ?? null),
  }));
  const worst = worstMoves(review);
  const lineOf = (i: number): Line | undefined =>
    lines[(moves[i]?.seat ?? 0) % game.teams] ?? lines[0];
  const flags: Line = {
    label: "Worst moves",
    colour: "#a266d9",
    style: "dots",
    x: worst.map((i) => i + 1),
    y: worst.map((i) => lineOf(i)?.y[i + 1] ?? null),
  };
  return {
    x: { label: "Move", format: whole, steps: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000] },
    y: { label: "Value", format: signed, range: [-1, 1] },
    lines: worst.length > 0 ? [...lines, flags] : lines,
    height: 150,
    onPick(ply) {
      seek(Math.round(ply));
    },
  };
}

/** With cards, what the seats know rests on the moves since the deal. */
function analysisLink({ game, frames, moves }: Replay, ply: number, seat: number): string {
  const cards = (frame?: Frame): number => frame?.scene?.hands.join("").length ?? 0;
  let first = ply;
  while (cards(frames[first - 1]) > cards(frames[first])) --first;
  return link("analyse", {
    game: game.spec,
    position: frames[first]?.position,
    moves: moves.slice(first, ply).map(({ move }) => move),
    seat,
  });
}

interface Props {
  replay: Replay;
  review: Answer<Review>;
  query: URLSearchParams;
}

function Player({ replay, review, query }: Props): JSX.Element {
  const { game, frames, moves, names, forfeit } = replay;
  const seat = Number(query.get("seat")) || 0;
  const [{ ply, stepped }, setPlace] = useState({
    ply: Math.min(Math.max(Math.trunc(Number(query.get("move"))) || 0, 0), moves.length),
    stepped: false,
  });
  const seek = useMemo(
    () => (to: number) => {
      const clamped = Math.min(Math.max(to, 0), moves.length);
      setPlace((from) => ({ ply: clamped, stepped: clamped === from.ply + 1 }));
    },
    [moves],
  );
  const motion = useMemo(() => {
    const [before, move] = [frames[ply - 1], moves[ply - 1]];
    return stepped && before && move ? { before, move } : undefined;
  }, [frames, moves, ply, stepped]);
  const reviewed = review.value;
  const plot = useMemo(
    () => reviewed && valuePlot(replay, reviewed, seek),
    [replay, reviewed, seek],
  );
  const worst = worstMoves(reviewed);

  const steps = [
    { key: "Home", title: "First", sign: "«", to: 0 },
    { key: "ArrowLeft", title: "Back", sign: "‹", to: ply - 1 },
    { key: "ArrowRight", title: "Forward", sign: "›", to: ply + 1 },
    { key: "End", title: "Last", sign: "»", to: moves.length },
  ];
  const nextWorst = (worst.find((i) => i >= ply) ?? worst[0] ?? ply - 1) + 1;
  useKeys(
    Object.fromEntries(
      [...steps, { key: "w", to: nextWorst }].map(({ key, to }) => [key, seek.bind(null, to)]),
    ),
  );

  const frame = frames[ply];
  if (!frame) return <></>;
  const forfeited = forfeit !== null && ply === moves.length;
  // Coming back from the analysis finds the same move.
  const keepPlace = (): void => {
    history.replaceState(null, "", link("replay", { ...Object.fromEntries(query), move: ply }));
  };
  return (
    <div class="stage">
      <Table
        {...{ game, frame, motion }}
        viewer={seat}
        recent={moves.slice(Math.max(ply - 1, 0), ply)}
      />
      <aside>
        <Panel>
          <h1 aria-live="polite">
            {forfeited ? `${seatName(game, forfeit.seat)} forfeits` : outcome(game, frame)}
          </h1>
          {forfeited && <Problem error={`${forfeit.end}: ${forfeit.reason}`} />}
          <Seats {...{ game, frame, names }} />
          <div class="row">
            {steps.map(({ key, title, sign, to }) => (
              <button
                key={key}
                class="step"
                aria-label={title}
                disabled={to < 0 || to > moves.length || to === ply}
                onClick={seek.bind(null, to)}
              >
                {sign}
              </button>
            ))}
            <span class="grow ply">
              {ply} / {moves.length}
            </span>
            {!isReport && (
              <a class="button" href={analysisLink(replay, ply, seat)} onClick={keepPlace}>
                Analyse
              </a>
            )}
          </div>
          <small class="keys">
            <kbd>←</kbd> <kbd>→</kbd> <kbd>Home</kbd> <kbd>End</kbd>, and <kbd>w</kbd> for the worst
            moves
          </small>
        </Panel>
        <Panel title={reviewed ? `Value, by ${reviewed.bot}` : "Value"}>
          <Problem error={review.error} />
          {plot && <Chart plot={plot} at={ply / Math.max(moves.length, 1)} />}
          {!plot && !review.error && <p class="faint">Reviewing the game…</p>}
          <ul class="worst">
            {worst.map((i) => (
              <li key={i}>
                <button class="link" onClick={seek.bind(null, i + 1)}>
                  <Token game={game} seat={moves[i]?.seat ?? 0} /> {i + 1}.{" "}
                  <span class="move">{moves[i]?.move}</span>
                </button>
                <small>
                  {signed(-(reviewed?.verdicts[i]?.loss ?? 0))} against{" "}
                  <span class="move">{reviewed?.verdicts[i]?.best}</span>
                </small>
              </li>
            ))}
          </ul>
        </Panel>
        <Panel title="Moves">
          <MoveList {...{ game, moves, ply, worst }} onSeek={seek} />
        </Panel>
      </aside>
    </div>
  );
}

/** Of a folder's game, or of one that was played here. */
export function ReplayView({ query }: { query: URLSearchParams }): JSX.Element {
  const part = (key: string): string => encodeURIComponent(query.get(key) ?? "");
  const path = query.has("id")
    ? `games/${part("id")}`
    : `folders/${part("folder")}/games/${part("game")}`;
  const { value, error } = useAnswer<Replay>({ path: `${path}/replay` });
  const review = useAnswer<Review>(value ? { path: `${path}/review` } : null);
  return value ? <Player replay={value} {...{ review, query }} /> : <Problem error={error} />;
}
