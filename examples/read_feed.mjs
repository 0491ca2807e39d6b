// Print a model's price in Node 18 or later: node read_feed.mjs FEED_URL MODEL_ID
const [url, id] = process.argv.slice(2);

const response = await fetch(url);
if (!response.ok) throw new Error(`${url}: HTTP ${response.status}`);
const { models } = await response.json();
if (!Object.hasOwn(models, id)) throw new Error(`no row has the id ${id}`);

// Rates are decimal strings. Multiply them with a decimal library, since Number rounds.
const { rates, status, source, as_of } = models[id];
console.log(
  `${id}: input ${rates.input}, output ${rates.output ?? "unknown"} USD per million tokens`,
  `(${status}; ${source}, as of ${as_of ?? "no stated date"})`,
);
