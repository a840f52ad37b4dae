// The message of app/routes/computer.py, and what these files read of the GM's others.

export interface Pod {
  id: string;
  seat: string | null;
  port: string | null;
  board: string;
  outdated: boolean;
}

export interface Flashing {
  lines: string[];
  percent: number | null;
  question: { number: number; text: string; options: Record<string, string> } | null;
  problem: string;
  ended: boolean;
}

export interface Usb {
  pods: Pod[];
  seats: string[];
  boards: Record<string, string>;
  flashing: Flashing | null;
}

export interface Computer {
  system: string;
  here: boolean;
  asksForGame: boolean;
  canStop: boolean;
  canRestore: boolean;
  outcome: string;
  folder: string;
  maySleep: boolean;
  reached: boolean;
  address: string;
  addresses: { ip: string; network: string }[];
  mqttAdvice: string;
  usb: Usb | null;
}

export interface Backup {
  name: string;
  time: number;
  contents: string;
  setAside: boolean;
}

export interface Latest {
  computer?: Computer;
  invite: { link: string | null; code: string; loopback: boolean };
  desk: { playing: number; games: { id: number; name: string; ruleset: string }[]; devices: { login: string }[] };
}
