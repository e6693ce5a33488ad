// Unpacks the recorded run, and gives the state at any of its moments.
/** @import { Band, Finding, Moment, Row, Site, Summary } from "./types.js" */

/** @typedef {Record<string, unknown>} Patch */

/**
 * Applies a JSON merge patch (RFC 7386).
 * @param {Patch} target
 * @param {Patch} patch
 */
function merge(target, patch) {
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) {
      delete target[key];
    } else if (typeof value === "object" && !Array.isArray(value)) {
      merge(/** @type {Patch} */ (target[key] ??= {}), /** @type {Patch} */ (value));
    } else {
      target[key] = value;
    }
  }
}

/**
 * The lines stay bytes until they are needed: together they may be too long for one string.
 * @param {string} base64
 */
export async function unpackLines(base64) {
  const packed = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const lines = [];
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf("\n".charCodeAt(0), start);
    lines.push(bytes.subarray(start, end));
    start = end + 1;
  }
  return lines;
}

/**
 * @param {Uint8Array} line
 * @returns {unknown}
 */
function parseLine(line) {
  return JSON.parse(new TextDecoder().decode(line));
}

/**
 * From high addresses to low.
 * @param {Band} band
 * @returns {Row[]}
 */
export function rowsOf(band) {
  return Object.entries(band.rows)
    .map(([key, [size, role, label, value = "", writer, writerSite = -1, author = ""]]) => {
      return { address: parseInt(key, 16), size, role, label, value, writer, writerSite, author };
    })
    .sort((one, other) => other.address - one.address);
}

/**
 * @param {Row} row
 * @param {number | undefined} address
 */
export function holds(row, address) {
  return address !== undefined && row.address <= address && address < row.address + row.size;
}

/**
 * Those that are not folded away, from high addresses to low.
 * @param {Moment} moment
 */
export function slotsOf(moment) {
  return bandsOf(moment)
    .flatMap(rowsOf)
    .filter((row) => row.role !== "fold");
}

/** @param {Moment} moment */
export function bandsOf(moment) {
  return Object.entries(moment.bands)
    .sort(([one], [other]) => Number(one) - Number(other))
    .map(([, band]) => band);
}

export class Recording {
  #lines;
  #chapter = { number: -1, patches: /** @type {Patch[]} */ ([]) };

  /** @param {Uint8Array[]} lines */
  constructor(lines) {
    this.#lines = lines;
    this.summary = /** @type {Summary} */ (parseLine(lines[lines.length - 1]));
    this.program = this.summary.program;
    let step = 0;
    this.steps = this.summary.gaps.map((gap) => (step += gap));
    this.last = this.steps.length - 1;
  }

  /** @param {number} index */
  momentAt(index) {
    const { stepsPerChapter } = this.summary;
    const number = Math.floor(index / stepsPerChapter);
    if (this.#chapter.number !== number) {
      this.#chapter = { number, patches: /** @type {Patch[]} */ (parseLine(this.#lines[number])) };
    }
    /** @satisfies {Moment} */
    const empty = {
      bands: {},
      reach: ["", []],
      words: {},
      registers: {},
      handover: {},
      locals: {},
      globals: {},
      floats: {},
    };
    for (const patch of this.#chapter.patches.slice(0, (index % stepsPerChapter) + 1)) {
      merge(empty, patch);
    }
    return /** @type {Moment} */ (empty);
  }

  /**
   * For a step inside the library, the moment before the call that led there.
   * @param {number} step
   */
  indexOf(step) {
    return Math.max(
      0,
      this.steps.findLastIndex((each) => each <= step),
    );
  }

  /**
   * @param {number} index
   * @returns {Site | undefined}
   */
  siteAt(index) {
    return this.program.sites[this.summary.sites[index]];
  }

  /**
   * Whether the moment's site is about to run, and has not just run.
   * @param {number} index
   */
  hasNextAt(index) {
    return index < this.last || this.summary.endsInOwnCode;
  }

  /**
   * Those that came to light with the step before this moment, and at the end those that led to it.
   * @param {number} index
   * @returns {Finding[]}
   */
  findingsAt(index) {
    const before = index > 0 ? this.steps[index - 1] : -1;
    return this.summary.findings.filter(
      ({ noticed, consequence }) =>
        (before < noticed && noticed <= this.steps[index]) ||
        (index === this.last && consequence !== ""),
    );
  }
}
