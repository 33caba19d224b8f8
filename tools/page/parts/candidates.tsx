import type { JSX } from "preact";
import type { Analysis, Candidate, Game, Holding } from "../answers";
import { faceOf } from "../board/cards";
import { letterOf, type Marks } from "../board/marks";
import { Token } from "../board/token";
import { chance, counted, duration, percent, whole } from "../format";

function standingOf({ proven, unsure }: Candidate, index: number): string {
  if (index === 0) return "best";
  return `lesser ${proven === "loss" ? "loses" : ""} ${unsure ? "unsure" : ""}`;
}

/** The first few, and the one that was `played`, for the board. */
export function marksOf(candidates: Candidate[], focus?: Candidate, played?: string): Marks {
  const offers = candidates.flatMap((candidate, i) => {
    const { line, advice, move } = candidate;
    if (!line[0] || (i >= 3 && move !== played)) return [];
    return [{ ...line[0], advice, letter: letterOf(i), standing: standingOf(candidate, i) }];
  });
  return { offers, line: focus?.line };
}

/** The mover's own moves, of so many by everyone. */
function ownMoves(game: Game, plies: number | null): string {
  return counted(Math.ceil((plies ?? 0) / game.seats), "move");
}

function outlook(game: Game, { value, proven, plies, unsure }: Candidate): string {
  if (unsure) return "unsure";
  if (proven === "draw") return "a draw";
  return proven
    ? `${proven === "win" ? "wins" : "loses"} in ${ownMoves(game, plies)}`
    : chance(value);
}

function verdict(game: Game, { value, proven, plies, candidates }: Analysis): string {
  if (proven === "win") return `It wins in ${ownMoves(game, plies)}, whatever they do.`;
  if (proven === "loss")
    return `Every move loses to the best play. This one lasts ${ownMoves(game, plies)}.`;
  if (proven === "draw") return "With the best play on both sides, it is a draw.";
  if (candidates[0]?.unsure) return "The search was too short to give a chance of winning.";
  return value === null ? "" : `The chance of winning is then ${chance(value)}.`;
}

interface Props {
  game: Game;
  analysis: Analysis;
  focus?: Candidate;
  /** The move that was made here, in the game that is being looked over. */
  played?: string;
  detailed: boolean;
  onDetailed: (detailed: boolean) => void;
  onFocus: (candidate?: Candidate) => void;
  onMove: (move: string) => void;
}

function Row(props: Props & { candidate: Candidate; index: number }): JSX.Element {
  const { game, candidate, index, focus, played, detailed, onFocus, onMove } = props;
  const enter = (): void => {
    onFocus(candidate);
  };
  return (
    <tr aria-current={candidate === focus} onPointerEnter={enter}>
      <td>
        <span class={`letter ${standingOf(candidate, index)}`}>{letterOf(index)}</span>
      </td>
      <td class="text">
        <button
          class="link"
          data-offer={candidate.move}
          onFocus={enter}
          onBlur={() => {
            onFocus();
          }}
          onClick={() => {
            onMove(candidate.move);
          }}
        >
          {candidate.advice}
        </button>{" "}
        {detailed && <span class="move">{candidate.move}</span>}{" "}
        {candidate.move === played && <b>Played</b>}
      </td>
      <td class={candidate.unsure ? "faint" : ""}>{outlook(game, candidate)}</td>
      {detailed && <td>{whole(candidate.visits)}</td>}
      {detailed && <td>{percent(candidate.prior)}</td>}
    </tr>
  );
}

export function Candidates(props: Props): JSX.Element {
  const { game, analysis, focus, played, detailed, onDetailed, onFocus } = props;
  const { move, sims, seconds, candidates } = analysis;
  const made = candidates.find((candidate) => candidate.move === played);
  return (
    <div class="candidates">
      <p>
        <b>{candidates[0]?.advice}</b> (<b class="move">{move}</b>). {verdict(game, analysis)}
      </p>
      {made && (
        <p class="played">
          The game's move was <b>{letterOf(candidates.indexOf(made))}</b> ({outlook(game, made)}):{" "}
          {made.advice}.
        </p>
      )}
      <div class="scroll short">
        <table
          onPointerLeave={() => {
            onFocus();
          }}
        >
          <thead>
            <tr>
              <td />
              <th class="text">Click to play</th>
              <th title="For the seat to move. A draw counts as half a win">To win</th>
              {detailed && <th title="Simulations that began with it">Visits</th>}
              {detailed && <th title="The network's own chance of playing it">Prior</th>}
            </tr>
          </thead>
          <tbody>
            {candidates.map((candidate, index) => (
              <Row key={candidate.move} {...props} {...{ candidate, index }} />
            ))}
          </tbody>
        </table>
      </div>
      {candidates.some(({ unsure }) => unsure) && (
        <small>A move that is “unsure” was searched too little to give a figure.</small>
      )}
      <label class="check">
        <input
          type="checkbox"
          checked={detailed}
          onChange={() => {
            onDetailed(!detailed);
          }}
        />
        <small>Show the search's details</small>
      </label>
      {detailed && (
        <>
          <small>
            {counted(sims, "simulation")} in {duration(seconds)}. The line that it expects:
          </small>
          <p class="line">
            {(focus ?? candidates[0])?.line.slice(0, 12).map((step, i) => (
              <span key={i} class="move" title={step.told}>
                <Token game={game} seat={step.seat} />
                {step.move}
              </span>
            ))}
          </p>
        </>
      )}
    </div>
  );
}

export function Holdings({ game, holdings }: { game: Game; holdings: Holding[] }): JSX.Element {
  const seats = [...new Set(holdings.map(({ seat }) => seat))];
  const held = (seat?: number): Holding[] => holdings.filter((each) => each.seat === seat);
  return (
    <table class="holdings">
      <thead>
        <tr>
          <td />
          {held(seats[0]).map(({ card }) => (
            <th key={card}>{faceOf(card)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {seats.map((seat) => (
          <tr key={seat}>
            <th>
              <Token game={game} seat={seat} />
            </th>
            {held(seat).map(({ card, chance }) => (
              <td key={card} style={{ "--share": chance }}>
                {whole(100 * chance)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
