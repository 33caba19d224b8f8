// What the server answers. A report holds the same answers, keyed by path.

export interface Piece {
  seat: number;
  place: string;
  mark?: string;
  label?: string;
}

export interface Scene {
  pieces: Piece[];
  notes: string[];
  hands: string[];
  pile: string;
  /** Why the seat to move cannot play, or why the game is drawn. Often empty. */
  situation: string;
}

export interface Frame {
  position: string;
  turn: number;
  over: boolean;
  winners: number[];
  scene?: Scene;
  picture?: string;
}

export interface Path {
  seat: number;
  places: string[];
  mark: string;
}

export interface Move {
  seat: number;
  move: string;
  paths: Path[];
  /** In words. */
  told: string;
  /** The pieces that it sent back, where they stood. */
  captured?: Piece[];
  ends_deal?: true;
}

/** One way to make a move. Those with the same result have the same spelling. */
export interface Gesture extends Move {
  spelling: string;
  /** In words, as something to do. */
  advice: string;
}

export interface Game {
  name: string;
  spec: string;
  seats: number;
  teams: number;
  seat_names: string[];
}

export interface Catalog {
  version: string;
  games: { name: string; summary: string }[];
  defined: string[];
}

export interface Position {
  game: Game;
  house_bot: string;
  can_plan: boolean;
  /** The text of the position that `moves` were played from. */
  start: string;
  /** All that an analysis needs, as one text to copy. */
  text: string;
  frame: Frame;
  moves: Move[];
  gestures: Gesture[];
}

/** What a search makes of a move, for its mover. */
export interface Prospect {
  value: number | null;
  proven: "win" | "draw" | "loss" | null;
  plies: number | null;
}

export interface Candidate extends Prospect {
  move: string;
  advice: string;
  visits: number;
  prior: number | null;
  /** Its value rests on too few visits to go by. */
  unsure: boolean;
  line: Move[];
}

export interface Holding {
  seat: number;
  card: string;
  chance: number;
}

export interface Analysis extends Prospect {
  move: string;
  sims: number;
  seconds: number;
  candidates: Candidate[];
  holdings?: Holding[];
}

/** How the mover could finish if the others stood still. There is a frame before each move, and one after the last. */
export interface Plan {
  frames: Frame[];
  moves: Move[];
  optimal: boolean;
}

export interface OpenGame {
  id: string;
  game: Game;
  seat: number;
  names: string[];
  frame: Frame;
  moves: Move[];
  gestures: Gesture[];
  /** Moves and undos so far. A request that gives an older count is refused. */
  changes: number;
  can_undo: boolean;
  seen: { position: string; moves: string[] } | null;
}

export interface Replay {
  game: Game;
  names: string[];
  frames: Frame[];
  moves: Move[];
  forfeit: { seat: number; end: string; reason: string } | null;
}

export interface Review {
  bot: string;
  values: (number[] | null)[];
  verdicts: { best: string; advice: string; loss: number | null }[];
}

export interface Folder {
  id: string;
  name: string;
  kind: "run" | "tournament" | "study";
  age: number | null;
  /** The one that it is a part of. */
  study: { id: string; name: string } | null;
}

export type Column =
  | "seconds"
  | "games"
  | "samples"
  | "value_loss"
  | "policy_loss"
  | "fresh_value_loss"
  | "fresh_policy_loss"
  | "policy_entropy"
  | "game_length"
  | "games_per_second"
  | "samples_per_second"
  | "sims_per_second"
  | "mean_batch"
  | "games_in_flight";

/** An opponent, and the terms of play. Only scores with the same `measure` can be compared. */
export interface Yardstick {
  title: string;
  measure: string;
}

export interface Rung extends Yardstick {
  opponent: string;
  /** Not one of the run's own networks. */
  fixed: boolean;
  seconds: number[];
  games: number[];
  score: number[];
  error: (number | null)[];
}

export interface RunBrief {
  game: string | null;
  latest: Record<Column, number | null>;
  /** Its last score against a fixed opponent. */
  standing: (Yardstick & { score: number; text: string }) | null;
  /** How it compares with itself at half the games. */
  trend: { verdict: "stronger" | "undecided" | "weaker"; text: string } | null;
}

/** Of two runs, by one measure. */
export interface Comparison {
  measure: string;
  text: string;
}

export interface Run extends RunBrief {
  /** The score between equals. */
  even: number | null;
  lines: number;
  damaged: number;
  losses: { name: string; values: (number | null)[] }[];
  series: Record<Column, (number | null)[]>;
  ladder: Rung[];
  warning: string | null;
}

export interface Rating {
  name: string;
  elo: number | null;
  elo_error: number | null;
  games: number;
  score: number | null;
  forfeits: number;
  run?: string;
  train_seconds?: number | null;
}

export interface Tournament {
  game: string;
  teams: number;
  anchor: string;
  games: number;
  damaged: number;
  first_damage: string;
  correct_luck: boolean;
  distinct_games: number;
  wins_by_seat: number[];
  game_length: number | null;
  warning: string | null;
  ratings: Rating[];
  evidence: { name: string; distinct_games: number; elo_error_in_field: number | null }[];
  crosstable: { name: string; opponent: string; games: number; score: number }[];
  lead: { text: string } | null;
  /** Where there is one pairing: its result from the first side, as the terminal's rows. */
  match?: { sides: [string, string]; rows: [string, string][] };
}

export interface Study {
  game: string;
  bot: string;
  budget: "games" | "seconds";
  correct_luck: boolean;
  rating_games: number;
  /** None, and nothing else but `pending`, until it has first been rated. */
  arms: {
    name: string;
    seeds: number;
    elo: number;
    elo_error: number | null;
    verdict: string | null;
    runs: { elo: number }[];
    curve: { games: number; seconds: number; elo: number; elo_error: number | null }[];
    versus: { bot: string; text: string }[];
  }[];
  warning?: string | null;
  /** The runs that are not yet rated, each with the share of its training that is done. */
  pending: { name: string; trained: number }[];
  svg?: string;
}

export interface ListedGame {
  number: number;
  sides: string[];
  names: string[];
  result: number[];
  end: string;
  moves: number;
}

export interface GameList {
  total: number;
  seat_names: string[];
  games: ListedGame[];
}
