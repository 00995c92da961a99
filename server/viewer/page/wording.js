const format = (options) => new Intl.DateTimeFormat(undefined, options);
const clock = format({ timeStyle: "medium" });
const calendar = format({ month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

export const timeOfDay = (time) => clock.format(new Date(time));
export const dayAndTime = (time) => calendar.format(new Date(time));

export function duration(milliseconds) {
  if (milliseconds < 1) return "<1 ms";
  if (milliseconds < 1000) return `${milliseconds} ms`;
  if (milliseconds < 59_950) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function counted(count, noun) {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

export function projectName(directory) {
  return directory.split("/").findLast(Boolean) ?? directory;
}
