// What Python writes into a page, beside this script. glpend/jobs/page/ makes it.

/** The settings by path, in SI units, with `names`, `colors` and the constants of the hand. */
// biome-ignore lint/suspicious/noExplicitAny: each setting has a type of its own
type Values = Record<string, any>;
type Point = [number, number];

/** A generated function. Given the parameters, it reads the array x and writes the array y. */
type Traced = (x: Float64Array, y: Float64Array) => void;
type Bind = (parameters: number[]) => Traced;

declare const equations: { step: Bind; ghostStep: Bind; measure: Bind; forces: Bind };

interface StepControl {
  step: number;
  /** The estimated error at which a step is divided, or null if it never is. */
  tolerance: number | null;
}

/** All that changes at one time. Any other key is a setting's path. */
interface Entry extends Partial<StepControl>, Values {
  time: number;
  reset?: boolean;
  add?: boolean;
  /** The seconds that some ramps last, and their last values. */
  ramps?: [number, Values];
  /** The angles and angular velocities that Python computed for this time. */
  motion?: number[];
}

interface Control {
  path: string;
  label: string;
  unit: string;
  /**
   * The size of that unit in SI units. `low` and `high` are in SI units, and `increment` is not.
   */
  unitSize: number;
  low: number;
  high: number;
  increment: number;
  power: number;
  link: number | null;
  restarts: boolean;
  /** The words by which a name such as "25 cm" states this value, their unit, and its size. */
  inName: [string, string, number] | null;
}

type ColorName = "background" | "board" | "bob" | "rod" | "force" | "weight" | "loss" | "text";

interface Colors extends Record<ColorName | "panel" | "muted" | "faint" | "theme", string> {
  links: string[];
  rods: string[];
  members: string[];
  copies: string[];
  forces: Record<string, string>;
}

interface Data {
  values: Values;
  /** Each entry is its time, followed by pairs of an index into `keys` and a value. */
  entries: number[][];
  keys: string[];
  hasEvents: boolean;
  /** The first link of each pendulum and the one after its last, counted from 0. */
  pendulums: Point[];
  springs: Point[];
  /** How far each further member of an ensemble starts from the first, in rad. */
  members: number[];
  perturbations: Point;

  /** The names of the equations' parameters, of the state, and of the results of `measure`. */
  parameters: string[];
  state: string[];
  quantities: string[];
  csvColumns: number;
  /** The name and the link of each result of `forces`, which is a distance and a vector. */
  forces: [string, number][];

  safe: StepControl;
  held: StepControl;
  maxStepAngle: number;
  maxParts: number;
  /** The constants of the hand when it holds the support, and then each link. */
  hands: Values[];
  sliders: Control[];
  readouts: Control[];
  speed: number;

  /** The seconds between samples. */
  interval: number;
  maxRows: number;
  sectionPoints: number;
  periodTolerance: number;
  beatingDrift: number;
  longestCycle: number;
  repeatTolerance: number;
  cycleContrast: number;

  proportions: Record<string, number> & { CARRIAGE: Point; DIAL_SCALES: number[][] };
  sizes: Record<"length" | "detail" | "force_scale" | "diagram_scale" | "longest_arrow", number> & {
    radii: number[];
  };
  extents: { links: number[]; shake: Point; is_pushed: boolean; amplitudes: number[] };
  plots: Record<"span" | "naturalFrequency" | "minAmplitude" | "inertia", number> & {
    angleLimits: number[];
    mantissas: number[];
  };
}
