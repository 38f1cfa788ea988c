// Matches the messages that the book quotes against a query, which may be a whole traceback.
(() => {
  // A dotted name is one token: `tensorflow.examples` does not match `tensorflow`.
  const TOKEN_PATTERN = /[\p{L}\p{N}_]+(?:\.[\p{L}_][\p{L}\p{N}_]*)*/gu;
  const NUMBER_PATTERN = /^(\d+([mu]?s)?|none)$/; // includes a duration such as 2ms, and a shape's None
  const MIN_PARTIAL_MATCH_TOKENS = 5; // so many consecutive tokens do not match by coincidence
  const MIN_WHOLE_QUERY_MATCH_TOKENS = 3; // for a query that is entirely part of a message

  /** Each run of numbers becomes the token "0", since the reader's shapes differ from the book's. */
  function tokenize(text) {
    const rawTokens = text.toLowerCase().match(TOKEN_PATTERN) ?? [];
    const tokens = rawTokens.map((token) => NUMBER_PATTERN.test(token) ? "0" : token);
    return tokens.filter((token, index) => token !== "0" || tokens[index - 1] !== "0");
  }

  /** Return the longest run of tokens common to `query` and `quote`: its length, and its end index in each. */
  function findLongestCommonRun(query, quote) {
    let longestRun = { length: 0 };
    for (let queryStart = 0; queryStart < query.length; queryStart++) {
      for (let quoteStart = 0; quoteStart < quote.length; quoteStart++) {
        let length = 0;
        while (
          quoteStart + length < quote.length && quote[quoteStart + length] === query[queryStart + length]
        ) {
          length++;
        }
        if (length > 0 && length >= longestRun.length) {
          longestRun = { length, queryEnd: queryStart + length, quoteEnd: quoteStart + length };
        }
      }
    }
    return longestRun;
  }

  /** Return the indices of the passages that quote part of `queryText`, the best match first. */
  globalThis.findQuotingPassages = (queryText) => {
    const query = tokenize(queryText);
    const matches = passages.flatMap(({ quotes = [], isProse }, id) =>
      quotes.map(tokenize).flatMap((quote) => {
        const { length, queryEnd, quoteEnd } = findLongestCommonRun(query, quote);
        const isFullMatch = length > 0 && length === quote.length;
        const isPartialMatch = length >= MIN_PARTIAL_MATCH_TOKENS ||
          (length === query.length && length >= MIN_WHOLE_QUERY_MATCH_TOKENS);
        const isSuffixMatch = quoteEnd === quote.length; // messages with a common prefix differ in the suffix
        return isFullMatch || isPartialMatch ? [{ id, isSuffixMatch, queryEnd, length, isProse }] : [];
      })
    );
    // A message is more specific than a single identifier. A traceback states its error at the end.
    matches.sort((a, b) =>
      (b.length > 1) - (a.length > 1) || b.isSuffixMatch - a.isSuffixMatch || b.queryEnd - a.queryEnd ||
      b.length - a.length || b.isProse - a.isProse
    );
    return matches.map(({ id }) => id);
  };
})();
