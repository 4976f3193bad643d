import { commandsPage } from "./commands.ts";
import { jsonSchemas } from "./schemas.ts";
import { type SettingsFile, settingsPage } from "./settings.ts";

/** The text of each page that needs no running printer, by its name in docs/reference. */
export function referencePages(): Record<string, string> {
  const schemas = jsonSchemas();
  const faults = "scenario.md#faults";
  const files: Record<string, SettingsFile> = {
    scenario: {
      title: "Scenario fields",
      introduction:
        "A [scenario](../scenarios.md) says what is built, on which machine, and what goes wrong.",
      schema: schemas.scenario,
      links: { machine: "machine.md" },
    },
    machine: {
      title: "Machine profile fields",
      introduction:
        "A [profile](../camera.md#machines) describes a printer's bed, recoater and camera. A brightness is a multiple of clean powder's, " +
        "up to 3.2. A contrast is a change in the logarithm of brightness, so 0.1 is about 10%.",
      schema: schemas.scenario.properties!.machine,
    },
    config: {
      title: "Config fields",
      introduction: "A [config](../sources.md#the-config) tells the monitor about a real machine's frames.",
      schema: schemas.config,
      links: { policy: "policy.md" },
    },
    policy: {
      title: "Policy fields",
      introduction: "A [policy](../policy.md) says what the monitor does about each kind of finding.",
      schema: schemas.config.properties!.policy,
    },
    "node-map": {
      title: "Node map fields",
      introduction:
        "A [node map](../node-map.md) tells the monitor which nodes of another OPC UA server to use.",
      schema: schemas["node-map"],
    },
    campaign: {
      title: "Campaign fields",
      introduction:
        "A [campaign](../validate.md#the-campaign-file) lists simulated builds, and what a monitor must achieve in them.",
      schema: schemas.campaign,
      links: {
        "sweeps.faults": "../validate.md#the-campaign-file",
        "sweeps.oneOf": "../validate.md#the-campaign-file",
        "sweeps.link": "scenario.md#link",
      },
    },
    drill: {
      title: "Drill fields",
      introduction: "A [drill](../drills.md#writing-a-drill) is an exercise for operators.",
      schema: schemas.drill,
      links: { machine: "machine.md", parts: "scenario.md#parts", "cases.faults": faults },
    },
    recipe: {
      title: "Recipe fields",
      introduction: "A [recipe](../datasets.md#recipes) says which frames a dataset holds.",
      schema: schemas.recipe,
    },
  };
  const settings = Object.entries(files).map(([name, file]) => [`${name}.md`, settingsPage(file)]);
  return { "commands.md": commandsPage(), ...Object.fromEntries(settings) };
}
