import { addScaled, dot, normalize } from "../../src/search/vectors/vector-math.ts";
import { DIMENSIONS } from "../../src/search/vectors/word-vectors.ts";
import { seededRandom } from "../../src/system/random.ts";
import type { Corpus } from "./corpus.ts";

const BATCH = 64;
const LEARNING_RATE = 0.15;
/** Multiplies cosines before the softmax. A low value makes whole topics cluster, which is what search needs. */
const SHARPNESS = 6;
const WORD_DROPOUT = 0.2;
/** How often the words that both sides share are hidden from one, so that only meaning can join them. */
const HIDE_SHARED = 0.5;
/** A term with this share of the corpus counts half: smooth inverse frequency. */
const COMMON_SHARE = 3e-3;

interface Word {
  vector: Float32Array;
  weight: number;
  /** Adagrad's sum of squared gradients. */
  squares: number;
}

interface Text {
  words: Word[];
  unit: Float32Array;
  length: number;
  gradient: Float32Array;
}

/**
 * Learns a vector a term, such that the summed vectors of a lesson's two sides lie closer to each other than to the
 * other lessons of their batch. A vector's length comes to say how much its term matters.
 */
export function train(corpus: Corpus, samples: number, onProgress: (done: number) => void): Float32Array[] {
  const random = seededRandom("word vectors");
  const words = corpus.shares.map((share) => ({
    vector: Float32Array.from({ length: DIMENSIONS }, () => (random() - 0.5) * 0.045),
    weight: COMMON_SHARE / (COMMON_SHARE + share),
    squares: 0.5,
  }));
  const draw = sampler(corpus, random);
  const newTexts = (): Text[] =>
    Array.from({ length: BATCH }, () => ({
      words: [],
      unit: new Float32Array(DIMENSIONS),
      length: 0,
      gradient: new Float32Array(DIMENSIONS),
    }));
  const [lefts, rights] = [newTexts(), newTexts()];

  for (let done = 0; done < samples; done += BATCH) {
    for (let at = 0; at < BATCH; at++) {
      const [left, right] = draw();
      embed(
        lefts[at],
        left.map((term) => words[term]),
      );
      embed(
        rights[at],
        right.map((term) => words[term]),
      );
    }
    contrast(lefts, rights);
    const rate = LEARNING_RATE * Math.min(1, 2 * (1 - done / samples));
    for (const text of [...lefts, ...rights]) descend(text, rate);
    onProgress(done / samples);
  }
  return words.map(({ vector, weight }) => vector.map((value) => value * weight));
}

/** Draws lessons by weight, each time with other words left out. */
function sampler({ lessons }: Corpus, random: () => number): () => [number[], number[]] {
  let total = 0;
  const ends = Float64Array.from(lessons, ({ weight }) => {
    total += weight;
    return total;
  });
  return () => {
    for (;;) {
      const point = random() * total;
      let [low, high] = [0, lessons.length - 1];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (ends[middle] < point) low = middle + 1;
        else high = middle;
      }
      const lesson = lessons[low];
      const left = lesson.left.length < 3 ? lesson.left : lesson.left.filter(() => random() >= WORD_DROPOUT);
      const hidden = random() < HIDE_SHARED ? left : [];
      const right = lesson.right.filter((term) => random() >= WORD_DROPOUT && !hidden.includes(term));
      if (left.length > 0 && right.length > 0) return [left, right];
    }
  };
}

function embed(text: Text, words: Word[]): void {
  text.words = words;
  text.unit.fill(0);
  text.gradient.fill(0);
  for (const { vector, weight } of words) addScaled(text.unit, vector, weight);
  text.length = normalize(text.unit);
}

/** The gradient of a softmax loss in both directions: each left side must pick its right side, and the reverse. */
function contrast(lefts: Text[], rights: Text[]): void {
  const odds = new Float64Array(BATCH * BATCH);
  const [rowSums, columnSums] = [new Float64Array(BATCH), new Float64Array(BATCH)];
  for (let row = 0; row < BATCH; row++) {
    for (let column = 0; column < BATCH; column++) {
      const value = Math.exp(SHARPNESS * dot(lefts[row].unit, rights[column].unit));
      odds[row * BATCH + column] = value;
      rowSums[row] += value;
      columnSums[column] += value;
    }
  }
  for (let row = 0; row < BATCH; row++) {
    for (let column = 0; column < BATCH; column++) {
      const value = odds[row * BATCH + column];
      const error = value / rowSums[row] + value / columnSums[column] - (row === column ? 2 : 0);
      addScaled(lefts[row].gradient, rights[column].unit, error);
      addScaled(rights[column].gradient, lefts[row].unit, error);
    }
  }
}

function descend({ words, unit, length, gradient }: Text, rate: number): void {
  // Only the part of the gradient that turns the sum matters, as its length is divided away.
  addScaled(gradient, unit, -dot(gradient, unit));
  const square = dot(gradient, gradient) / length ** 2;
  for (const word of words) {
    word.squares += square * word.weight ** 2;
    addScaled(word.vector, gradient, (-rate * word.weight) / length / Math.sqrt(word.squares));
  }
}
