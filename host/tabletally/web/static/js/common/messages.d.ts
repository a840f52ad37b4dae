// The messages of web/views.py, as far as the checked files read them. Only the type checker loads this file.

export type Answer = string | number;
export type Answers = Record<string, Answer | undefined>;

/** engine/menus/choices.py */
export interface Field {
  key: string;
  label: string;
  kind: string;
  value: Answer;
  low: number;
  high: number;
  options?: [value: string, label: string][];
  optional?: boolean;
  most?: number;
  ratings?: Rating[];
}

export interface Rating {
  key: string;
  label: string;
  value: number;
}

export interface Cost {
  points: number;
  in_threat: number;
}

export interface Choice {
  label: string;
  command?: string;
  price?: string;
  hint?: string;
  unavailable?: string;
  confirm?: boolean;
  fields?: Field[];
  choices?: Choice[];
  item?: string;
  group?: string;
  section?: string;
  due?: boolean;
  cost?: Cost;
  action?: string;
  player?: number;
}

/** engine/views.py: a player, an NPC or the ship. */
export interface Seat {
  id: number;
  seat: number;
  name: string;
  momentum: number;
  bonus: number;
  overflow: number;
  tracks: Record<string, number>;
  rated?: boolean;
  maxima?: Record<string, number>;
  call?: number;
  complications?: number;
  acted?: boolean;
  crew?: boolean;
  played_by?: number;
  out?: boolean;
  resistance?: number;
  target?: number;
}

export interface Trait {
  name: string;
  potency: number;
  on: number | null;
  from_track?: boolean;
}

export interface Progress {
  id: number;
  name: string;
  value: number;
  size: number;
  resistance: number;
  marks: number[];
}

/** engine/throw_views.py */
export interface Face {
  value: number | null;
  assist: boolean;
  roller: number | null;
}

export type Stage = "idle" | "called" | "armed" | "landing" | "doubted" | "ready";

export interface Throw {
  player: number;
  name: string;
  stage: Stage;
  armed_at: number;
  faces: Face[];
  next_die: number | null;
  pair: [attribute: string, skill: string] | null;
  target: number;
  focus: number;
  range: number;
  difficulty: number | null;
  determination: boolean;
}

export interface Goal {
  value: string;
  label: string;
  difficulty: number | null;
  opponent: number | null;
}

/** engine/roll_views.py */
export interface Roll {
  player: number;
  name: string;
  stage: Stage;
  part: "leads" | "assists" | "watches";
  throw: Throw | null;
  actions: Partial<Record<string, Choice>>;
  own_dice?: number[];
  attributes?: Rating[];
  skills?: Rating[];
  focuses?: string[];
  focus_kind?: "switch" | "number" | "always";
  last_pair?: [attribute: string, skill: string];
  goals?: Goal[];
  called_at?: number;
  dice?: number;
  can_use_determination?: boolean;
  chance?: number;
  chance_with_die?: number;
  die_price?: Cost;
  die_offers?: Choice[];
  damage?: { faces: number[] };
}

interface Odds {
  dice: number;
  passes: number;
  complication: number;
  momentum: number;
}

export interface OddsResult extends Odds {
  more: (Odds & { price?: number | null })[];
}

export interface State {
  seq: number;
  scene: number;
  shared: boolean;
  threat: number;
  playing: boolean;
  paused: boolean;
  conflict: boolean;
  seats: Seat[];
  npcs: Seat[];
  ship: Seat | null;
  call: { difficulty: number; range: number } | null;
  throw: Throw | null;
  throws: Throw[];
  traits: Trait[];
  progress: Progress[];
  gm_complications: number;
  /** Only the GM's page is sent these two. */
  bench: Seat[];
  hidden_progress: Progress[];
}

export interface Game {
  uid: string;
  name: string;
  pools: boolean;
  momentum: string;
  threat: string;
  tracks: Record<string, { name: string; max: number; start: number }>;
}

export type Reply<Result = unknown> =
  | { ok: true; state: { seq: number }; summary?: string; result?: Result }
  | { ok: false; error: { code: string; message: string } };

/** The newest message of each type. */
export interface Latest {
  you: { login: string; name: string };
  game: Game;
  table: { game: string; state: State; readsDice: boolean; feed: object[]; dice: { stray: boolean } | null };
  choices: { login: string; game: string; player: number; menu: Choice[]; rolls: Roll[] };
}
