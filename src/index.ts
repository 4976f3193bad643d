// The everyday names. Each package's whole interface is at `bedtwin/NAME`.
export { BedtwinError, InputError } from "@bedtwin/scene";
