/** Small turns of phrase that several screens share. */

const LIST = new Intl.ListFormat("en-GB");
const DATE_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** `aimed_shot` reads "Aimed shot". @param {string} name */
export function phrase(name) {
  const words = name.replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** @param {number} amount */
export function signed(amount) {
  return amount < 0 ? `−${-amount}` : `+${amount}`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {readonly string[]} names
 * @param {number} [most] Any more than this are only counted.
 */
export function listed(names, most = Infinity) {
  const items = names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  return LIST.format(items);
}

/** @param {string} timestamp */
export function when(timestamp) {
  return DATE_AND_TIME.format(new Date(timestamp));
}

/** @param {number} seconds */
export function duration(seconds) {
  const whole = Math.round(seconds);
  const minutes = Math.floor(whole / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return minutes ? `${minutes} min ${whole % 60} s` : `${whole} s`;
}
