import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Folder, Frame, Replay, Review } from "../answers";
import { type Answer, isReport, useAnswer } from "../ask";
import { lookOf, seatName, teamName, titleOf } from "../board/drawings";
import { Table } from "../board/table";
import { Token } from "../board/token";
import { percent, range, whole } from "../format";
import { useKeys } from "../keys";
import { Chart, type Line, type Plot } from "../parts/chart";
import { Button } from "../parts/fields";
import { MoveList } from "../parts/move_list";
import { Panel, Problem } from "../parts/panel";
import { outcome, Seats } from "../parts/seats";
import { amend, countIn, link, linkWith } from "../route";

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
    y: review.values.map((values) => (values ? ((values[team] ?? 0) + 1) / 2 : null)),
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
    y: { label: "Chance of winning", format: percent, range: [0, 1], fixed: true },
    lines: worst.length > 0 ? [...lines, flags] : lines,
    height: 150,
    onPick(ply) {
      seek(Math.round(ply));
    },
  };
}

/** It has a few moves to take back. With cards, what the seats know rests on those since the deal. */
function analysisLink(
  { game, frames, moves }: Replay,
  ply: number,
  seat: number,
  from: string,
): string {
  const cards = (frame?: Frame): number => frame?.scene?.hands.join("").length ?? 0;
  let first = cards(frames[0]) > 0 ? ply : Math.max(ply - 8, 0);
  while (cards(frames[first - 1]) > cards(frames[first])) --first;
  return link("analyse", {
    game: game.spec,
    position: frames[first]?.position,
    moves: moves.slice(first, ply).map(({ move }) => move),
    played: moves[ply]?.move,
    seat,
    from,
  });
}

interface Props {
  replay: Replay;
  review: Answer<Review>;
  query: URLSearchParams;
  /** Which game it is. */
  title: string;
}

function Player({ replay, review, query, title: name }: Props): JSX.Element {
  const { game, frames, moves, names, forfeit } = replay;
  const seat = countIn(query, "seat");
  const addressed = Math.min(countIn(query, "move"), moves.length);
  const [{ ply, stepped }, setPlace] = useState({ ply: addressed, stepped: false });
  useLayoutEffect(() => {
    setPlace((place) => (place.ply === addressed ? place : { ply: addressed, stepped: false }));
  }, [addressed]);
  // Browsers limit how often the address may change, and a held key would pass that.
  useLayoutEffect(() => {
    if (ply === addressed) return;
    const timer = setTimeout(amend, stepped ? 60 : 0, { move: ply || null });
    return () => {
      clearTimeout(timer);
    };
  }, [ply, addressed, stepped]);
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
  // At one of the worst moves, what is worth analysing is the choice that was made.
  const isMistake = worst.includes(ply - 1);
  const from = query.get("from");
  return (
    <div class="stage">
      <Table
        {...{ game, frame, motion }}
        viewer={seat}
        recent={moves.slice(Math.max(ply - 1, 0), ply)}
      />
      <aside>
        <Panel>
          <div class="row">
            <small class="grow">
              {titleOf(game)}: {name}
            </small>
            {from?.startsWith("#/") && <a href={from}>Back to the list</a>}
          </div>
          <h1 aria-live="polite">
            {forfeited ? `${seatName(game, forfeit.seat)} forfeits` : outcome(game, frame)}
          </h1>
          {forfeited && <Problem error={`${forfeit.end}: ${forfeit.reason}`} />}
          {frame.over && frame.scene?.situation && <p>{frame.scene.situation}</p>}
          <div class="row">
            {steps.map(({ key, title, sign, to }) => (
              <Button
                key={key}
                class="step"
                aria-label={title}
                enabled={to >= 0 && to <= moves.length && to !== ply}
                onPress={seek.bind(null, to)}
              >
                {sign}
              </Button>
            ))}
            <span class="grow ply">
              {ply} / {moves.length}
            </span>
            {!isReport && (
              <a
                class="button"
                href={analysisLink(
                  replay,
                  isMistake ? ply - 1 : ply,
                  seat,
                  linkWith({ move: ply }),
                )}
              >
                {isMistake ? "Analyse this choice" : "Analyse"}
              </a>
            )}
          </div>
          <small class="keys">
            <kbd>←</kbd> <kbd>→</kbd> <kbd>Home</kbd> <kbd>End</kbd>, and <kbd>w</kbd> for the worst
            moves
          </small>
          <Seats {...{ game, frame, names }} />
        </Panel>
        <Panel title={reviewed ? `Chance of winning, by ${reviewed.bot}` : "Chance of winning"}>
          <Problem error={review.error} />
          {plot && <Chart plot={plot} at={ply / Math.max(moves.length, 1)} />}
          {!plot && !review.error && <p class="faint">Reviewing the game…</p>}
          <ul class="worst">
            {worst.map((i) => (
              <li key={i}>
                <button class="link" onClick={seek.bind(null, i + 1)}>
                  <Token game={game} seat={moves[i]?.seat ?? 0} /> {i + 1}. {moves[i]?.told}
                </button>
                <small>
                  It cost {whole(50 * (reviewed?.verdicts[i]?.loss ?? 0))} points of chance. Better:{" "}
                  {reviewed?.verdicts[i]?.advice}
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
export function ReplayView(props: {
  folders: Answer<Folder[]>;
  query: URLSearchParams;
}): JSX.Element {
  const { folders, query } = props;
  const part = (key: string): string => encodeURIComponent(query.get(key) ?? "");
  const path = query.has("id")
    ? `games/${part("id")}`
    : `folders/${part("folder")}/games/${part("game")}`;
  const { value, error, stale } = useAnswer<Replay>({ path: `${path}/replay` });
  const asked = useAnswer<Review>(value ? { path: `${path}/review` } : null);
  const folder = folders.value?.find(({ id }) => id === query.get("folder"));
  const title = query.has("id")
    ? "your game"
    : `game ${query.get("game") ?? ""} of ${folder?.name ?? "…"}`;
  if (!value || stale) return <Problem error={error} />;
  return <Player replay={value} review={asked.stale ? {} : asked} {...{ query, title }} />;
}
