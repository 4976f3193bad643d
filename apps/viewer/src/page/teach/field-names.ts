/** The server's messages are the command's, and name its flags. */
const FIELDS: Record<string, string> = {
  "--phase": "“Taken after”",
  "--bed-mm": "“Bed width”",
  "--recoat-axis": "“Recoater travels along”",
  "--corners": "“Corners”",
  "--classes": "“Classes”",
  "--labels": "“Labels”",
};

export function withFieldNames(message: string): string {
  return message
    .replace(/ Or run "bedtwin setup.*|, or --test,/, "")
    .replaceAll(/--[a-z-]+/g, (flag) => FIELDS[flag] ?? flag);
}
