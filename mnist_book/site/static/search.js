// The search page. An error message finds only the passages that quote it. For any other query, a numbered
// figure or chapter comes first, then the passages that quote the query, and MiniSearch ranks the rest.
// The stemmer and the stop words are Sphinx's.
(() => {
  const MAX_HITS = 30;
  const EXCERPT_CHARACTERS = 220;
  const TOKEN_PATTERN = /\d+(?:,\d{3})+|[\p{L}\p{N}_]+/gu;
  const LABEL_PATTERN = /\b(?:(fig)(?:ure)?|ch(?:apter)?)\.?\s*(\d+(?:\.\d+)?)/i;
  // PowerShell's CategoryInfo line follows its message, where a Python exception's name precedes it.
  const EXCEPTION_PATTERN = /(?<!CategoryInfo\s+: )\b(?:[A-Z]\w*(?:Error|Warning)|Exception):/g;
  const MESSAGE_PATTERNS = [
    EXCEPTION_PATTERN,
    /most recent call last|\w\.[A-Z]\w+: /, // a traceback, or a qualified name such as gzip.BadGzipFile
    /^(?:error|warning|fatal):|\b(?:ERROR|WARNING):|\.cc:\d+\]/, // a log line
    /\b(?:bash|zsh|sh|make):|core dumped|\[(?:Errno|WinError) /, // a shell, or the operating system
    /^.{300}/s, // longer than a typed question
  ];
  const MIN_VERBATIM_WORDS = 4; // fewer words of a message occur in unrelated prose
  const SUMMARIES = {
    found: "The best matches come first.",
    someWords: "No passage holds all of these words. These hold some of them.",
    noWords: "Nothing was found. Try fewer words, or others.",
    partOfMessage: "No passage holds this message. These quote a part of it, and may have another cause.",
    noMessage: "No passage holds this message. Try two or three of its words, without your own names.",
  };
  const stemmer = new Stemmer();
  const tokenize = (text) => text.match(TOKEN_PATTERN) ?? [];

  /** Return the index terms of `token`. `keep_prob` is indexed whole and by its parts, and 3,136 as 3136. */
  function extractTerms(token) {
    const normalizedToken = token.toLowerCase().replaceAll(",", "").replace(/iz(?=e|ing|ation)/, "is");
    const parts = new Set([normalizedToken, ...normalizedToken.split("_")]);
    return [...parts].filter((part) => part && !stopwords.includes(part)).map((part) =>
      stemmer.stemWord(part)
    );
  }

  const searchIndex = new MiniSearch({
    fields: ["title", "text"],
    tokenize,
    processTerm: extractTerms,
  });

  /** Return the lowercase words of `text`, without the numbers and `None`s that vary between messages. */
  function extractWords(text) {
    return tokenize(text.toLowerCase()).filter((token) => !/^(\d|none$)/.test(token));
  }

  function containsWords(text, words) {
    return words.length > 0 && ` ${extractWords(text).join(" ")} `.includes(` ${words.join(" ")} `);
  }

  /** Return the indices of the passages with a quote that is wholly in `query`, or that contains all of it. */
  function findFullQuotes(query) {
    const queryWords = extractWords(query);
    return findQuotingPassages(query).filter((id) =>
      passages[id].quotes.some((quote) =>
        containsWords(query, extractWords(quote)) || containsWords(quote, queryWords)
      )
    );
  }

  function findVerbatimPassages(words) {
    if (words.length < MIN_VERBATIM_WORDS) return [];
    return [...passages.keys()].filter((id) => containsWords(passages[id].text, words));
  }

  /** Return the summary and the hits for a pasted message, traceback or log. */
  function searchMessage(query) {
    // Only the last exception decides. The log and the source lines before it may be quoted elsewhere.
    const exceptions = [...query.matchAll(EXCEPTION_PATTERN)];
    const exception = exceptions.findLast(([name]) => !name.endsWith("Warning:")) ?? exceptions.at(-1);
    const message = query.slice(exception?.index);
    const terms = tokenize(message).flatMap(extractTerms);
    let ids = findFullQuotes(message);
    if (!ids.length) ids = findVerbatimPassages(extractWords(message).slice(exception ? 1 : 0));
    if (ids.length) return { summary: SUMMARIES.found, hits: ids.map((id) => ({ id, terms })) };
    const partialHits = findQuotingPassages(query).map((id) => ({ id, terms }));
    return { summary: partialHits.length ? SUMMARIES.partOfMessage : SUMMARIES.noMessage, hits: partialHits };
  }

  /** Return the summary and the hits for words, or for a question. */
  function searchWords(query) {
    if (!searchIndex.documentCount) searchIndex.addAll(passages.map((passage, id) => ({ ...passage, id })));
    const tokens = tokenize(query);
    const findTermHits = (combineWith) =>
      searchIndex.search([...new Set(tokens)].join(" "), {
        combineWith,
        boost: { title: 2 },
        prefix: (term) => tokens.length < 4 && term.length > 3 && isNaN(term),
        fuzzy: (term) => tokens.length < 4 && term.length > 5 && isNaN(term) ? 1 : 0,
        boostDocument: (id) => passages[id].isProse ? 1 : 0.5,
      });
    // Code matches common words by coincidence, so it is a hit only if it has every term.
    const idsWithAllTerms = new Set(findTermHits("AND").map(({ id }) => id));
    const termHits = findTermHits("OR").filter(({ id }) => !passages[id].isCode || idsWithAllTerms.has(id));
    const termsById = new Map(termHits.map(({ id, terms }) => [id, terms]));
    const quoteHits = findFullQuotes(query).map((id) => ({ id, terms: termsById.get(id) ?? [] }));
    const hits = [...quoteHits, ...termHits];
    if (quoteHits.length || idsWithAllTerms.size) return { summary: SUMMARIES.found, hits };
    return { summary: hits.length ? SUMMARIES.someWords : SUMMARIES.noWords, hits };
  }

  function search(query) {
    if (MESSAGE_PATTERNS.some((pattern) => query.match(pattern))) return searchMessage(query);
    const labelMatch = query.match(LABEL_PATTERN);
    if (!labelMatch) return searchWords(query);
    const label = `${labelMatch[1] ? "figure" : "chapter"} ${labelMatch[2]}`;
    const id = passages.findIndex((passage) => passage.label === label);
    const otherResults = searchWords(query.replace(LABEL_PATTERN, ""));
    if (id < 0) return otherResults;
    return { summary: SUMMARIES.found, hits: [{ id, terms: [] }, ...otherResults.hits] };
  }

  /** Keep the first hit of each section, or in the glossary of each entry. */
  function deduplicateHits(hits) {
    const hitsBySection = Map.groupBy(hits, ({ id }) => {
      const { page, heading, anchor } = passages[id];
      return page + (page.endsWith("glossary") ? anchor : heading);
    });
    return [...hitsBySection.values()].map(([firstHit]) => firstHit);
  }

  function createElement(tagName, properties, ...children) {
    const element = Object.assign(document.createElement(tagName), properties);
    element.append(...children);
    return element;
  }

  /** Return the nodes for the substring of `text` with the most matches of `terms`, each in a <mark>. */
  function renderExcerpt(text, terms) {
    const matches = [...text.matchAll(TOKEN_PATTERN)].filter(([token]) =>
      extractTerms(token).some((term) => terms.includes(term))
    );
    const countMatchesInWindow = (start) =>
      matches.filter(({ index }) => index >= start && index < start + 0.7 * EXCERPT_CHARACTERS).length;
    const windowStart = matches.reduce(
      (bestStart, { index }) =>
        countMatchesInWindow(index) > countMatchesInWindow(bestStart) ? index : bestStart,
      matches[0]?.index ?? 0,
    );
    let offset = text.length > EXCERPT_CHARACTERS
      ? text.lastIndexOf(" ", windowStart - 0.25 * EXCERPT_CHARACTERS) + 1
      : 0;
    const end = `${text} `.indexOf(" ", Math.min(offset + EXCERPT_CHARACTERS, text.length));
    const nodes = [offset ? "… " : ""];
    for (const { 0: token, index } of matches.filter(({ index }) => index >= offset && index < end)) {
      nodes.push(text.slice(offset, index), createElement("mark", {}, token));
      offset = index + token.length;
    }
    return [...nodes, text.slice(offset, end), end < text.length ? " …" : ""];
  }

  function renderHit({ id, terms }) {
    const { page, anchor, chapter, heading, text, isCode, quotes } = passages[id];
    // The excerpt of a heading, or of a printed error, is the next paragraph, which explains it.
    const nextParagraph = passages.slice(id + 1, id + 5).find((passage) => passage.text && passage.isProse);
    const excerptText = (isCode && quotes) || !text ? nextParagraph?.text ?? text : text;
    const title = heading === chapter ? chapter : `${chapter} › ${heading}`;
    return createElement(
      "li",
      {},
      createElement("a", { href: `${page}.html#${anchor}` }, title),
      createElement("p", { className: "context" }, ...renderExcerpt(excerptText, terms)),
    );
  }

  globalThis.showSearchResults = (query) => {
    const { summary, hits } = search(query);
    document.querySelector("#search-results").replaceChildren(
      createElement("p", { className: "search-summary", role: "status" }, summary),
      createElement(
        "ul",
        { className: "search" },
        ...deduplicateHits(hits).slice(0, MAX_HITS).map(renderHit),
      ),
    );
  };

  const query = new URLSearchParams(location.search).get("q")?.trim() ?? "";
  for (const input of document.querySelectorAll("input[name=q]")) input.value = query;
  if (query) showSearchResults(query);
  else document.querySelector(".bd-search-container input").focus();
})();
