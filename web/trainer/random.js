// Seeded pseudorandom numbers. Math.random cannot be seeded.

// The Park–Miller generator: state = state × MULTIPLIER mod MODULUS.
const MULTIPLIER = 48271;
const MODULUS = 2 ** 31 - 1; // a prime
const WARM_UP_COUNT = 3; // the first outputs are discarded, because they are small for a small seed

/** Return a function that gives uniform random numbers between 0 and 1, determined by `seed`. */
export function createRng(seed) {
  let state = seed + 1; // a state of zero would stay zero

  function sampleUniform() {
    state = (state * MULTIPLIER) % MODULUS;
    return state / MODULUS;
  }

  for (let i = 0; i < WARM_UP_COUNT; i++) sampleUniform();
  return sampleUniform;
}

/** Return a number from the normal distribution with mean 0 and σ = 1, by the Box–Muller transform. */
export function sampleNormal(rng) {
  const radius = Math.sqrt(-2 * Math.log(rng()));
  const angle = 2 * Math.PI * rng();
  return radius * Math.cos(angle);
}

/** Yield `items` indefinitely, in a new order for each epoch, by the Fisher–Yates shuffle. */
export function* shuffleAndRepeat(items, rng) {
  const shuffledItems = [...items];
  while (true) {
    for (let i = shuffledItems.length - 1; i >= 0; i--) {
      const j = Math.floor(rng() * (i + 1));
      [shuffledItems[i], shuffledItems[j]] = [shuffledItems[j], shuffledItems[i]];
      yield shuffledItems[i];
    }
  }
}
