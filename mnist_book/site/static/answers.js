// Grades a text answer as `mnist_book/exercises` does, with its rules and messages. A test compares the two.
(() => {
  // Parsing, as in `parsing.py`.
  const APPROXIMATION_PREFIX_PATTERN = /^(≈|~|about)\s*/;
  const THOUSANDS_SEPARATOR_PATTERN = /(?<=\d)[\s_'](?=\d{3}(?!\d))/g;
  const COMMA_GROUPED_PATTERN = /^[-+]?[1-9]\d{0,2}(,\d{3})+(?!\d)/;
  const FRACTION_PATTERN = /([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?:\s*\/\s*([1-9]\d*))?/g;
  const DENOMINATOR_PATTERN = /(\s*\/\s*|\s+(?:out\s+)?of\s+)(\d+(?:,\d{3})*)/g;
  const HEXADECIMAL_PATTERN = /^([0-9a-f]|([0-9a-f]{2})+)$/;
  const YES_NO_PATTERN =
    /^[^a-z0-9]*(?:(y|yes|yeah|yep|true)|n|no|nope|false)(?![a-z0-9]|\s*\/|\s+(?:and|or|idea|clue)(?![a-z]))/;

  const normalizeText = (text) => text.trim().toLowerCase().replaceAll("−", "-");
  const evaluateFraction = ([, numerator, denominator = 1]) => Number(numerator) / Number(denominator);

  function normalizeDenominator(text, isCount) {
    const replaceDenominator = (_, separator, denominator) =>
      isCount && separator.includes("of") ? "" : `/${denominator.replaceAll(",", "")}`;
    return text.replace(DENOMINATOR_PATTERN, replaceDenominator);
  }

  function normalizeCommas(text, isCount) {
    const hasOtherSeparators = text.split(",").length > 2 || text.includes(".");
    if (COMMA_GROUPED_PATTERN.test(text) && (isCount || hasOtherSeparators)) {
      return text.replace(/,(?=\d{3}(?!\d))/g, "");
    }
    return text.replaceAll(",", ".");
  }

  function parseNumber(rawText, { units, is_count: isCount, is_fraction: isFraction, total }) {
    const strippedText = normalizeText(rawText)
      .replace(APPROXIMATION_PREFIX_PATTERN, "")
      .replace(THOUSANDS_SEPARATOR_PATTERN, "");
    const text = normalizeCommas(normalizeDenominator(strippedText, isCount), isCount);
    const [match] = text.matchAll(FRACTION_PATTERN);
    if (match?.index !== 0) return NaN;
    const unit = text.slice(match[0].length).trim();
    const value = evaluateFraction(match) * units[unit];
    const isPlainDecimal = !unit && !match[2];
    if (isFraction && isPlainDecimal && value > 1) return value / 100;
    const isPlainInteger = /^\d+$/.test(match[0]) && units[unit] === 1;
    return total && value <= 1 && !isPlainInteger ? value * total : value;
  }

  const parseShape = (text) => [...normalizeText(text).matchAll(FRACTION_PATTERN)].map(evaluateFraction);

  function parseBytes(text) {
    const tokens = normalizeText(text).replace(/\b0x|\\x/g, " ").match(/[\p{L}\p{N}]+/gu) ?? [];
    if (!tokens.every((token) => HEXADECIMAL_PATTERN.test(token))) return [];
    return tokens.flatMap((token) => token.match(/..?/g)).map((byte) => parseInt(byte, 16));
  }

  function parseYesNo(text) {
    const match = normalizeText(text).match(YES_NO_PATTERN);
    if (!match) return "";
    return match[1] ? "yes" : "no";
  }

  // Grading, as in `answer_types.py`.
  const INTEGER_TOLERANCE = 1e-4;
  const BOUND_TOLERANCE = 1e-7;
  const areArraysEqual = (first, second) => String(first) === String(second);
  const findFirstMismatch = (actual, expected) =>
    actual.findIndex((value, index) => value !== expected[index]);

  /** Return "" if `isMatch` accepts the expected answer, a known mistake's message, or else undefined. */
  function findKnownMessage({ expected, known_mistakes: knownMistakes }, isMatch) {
    return [[expected, ""], ...knownMistakes].find(([candidate]) => isMatch(candidate))?.[1];
  }

  // By answer type. Each returns an error message, or "" if `text` is correct.
  const GRADERS = {
    number(text, rules) {
      const { expected, tolerance, messages } = rules;
      let value = parseNumber(text, rules);
      if (!Number.isFinite(value)) return messages.invalid;
      if (rules.is_count && !rules.is_estimate) {
        if (Math.abs(value - Math.round(value)) > INTEGER_TOLERANCE) return messages.non_integer;
        value = Math.round(value);
      }
      const message = findKnownMessage(rules, (candidate) => {
        const [low, high] = Array.isArray(candidate)
          ? candidate
          : [candidate - tolerance, candidate + tolerance];
        return low - BOUND_TOLERANCE <= value && value <= high + BOUND_TOLERANCE;
      });
      return message ?? (value > expected ? messages.too_high : messages.too_low);
    },

    shape(text, rules) {
      const { expected, messages } = rules;
      const shape = parseShape(text);
      if (!shape.length || !shape.every(Number.isFinite)) return messages.invalid;
      if (!shape.every(Number.isInteger)) return messages.non_integer;
      const message = findKnownMessage(rules, (candidate) => areArraysEqual(shape, candidate));
      if (message !== undefined) return message;
      if (shape.length !== expected.length) {
        const key = areArraysEqual(shape.slice(-expected.length), expected)
          ? "leading_axes"
          : "rank_mismatch";
        return messages[key].replace("{}", expected.length);
      }
      if (areArraysEqual(shape.toSorted(), expected.toSorted())) return messages.permuted_axes;
      return messages.axis_mismatch.replace("{}", findFirstMismatch(shape, expected));
    },

    bytes(text, rules) {
      const { messages } = rules;
      const [actual, expected] = [parseBytes(text), parseBytes(rules.expected)];
      if (!actual.length) return messages.invalid;
      const message = findKnownMessage(rules, (candidate) => areArraysEqual(actual, parseBytes(candidate)));
      if (message !== undefined) return message;
      if (actual.length !== expected.length) return messages.length_mismatch.replace("{}", expected.length);
      return messages.byte_mismatch.replace("{}", findFirstMismatch(actual, expected));
    },

    string(text, rules) {
      const message = findKnownMessage(rules, (candidate) => parseYesNo(text) === candidate);
      return message ?? rules.messages.invalid;
    },
  };

  for (const form of document.querySelectorAll(".answer-form")) {
    const rules = JSON.parse(form.dataset.rules);
    const input = form.elements[0];
    const feedback = form.querySelector("p");
    form.addEventListener("input", () => feedback.textContent = "");
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const isBlank = ["", "..."].includes(input.value.trim());
      const errorMessage = isBlank ? "Not tried yet." : GRADERS[rules.type](input.value, rules);
      feedback.textContent = errorMessage || "Right.";
      feedback.className = errorMessage ? "incorrect" : "correct";
    });
  }
})();
