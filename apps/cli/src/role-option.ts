import { Option } from "commander";

export function roleOption(meaning: string): Option {
  return new Option("--role <role>", meaning).choices(["observer", "operator"]);
}
