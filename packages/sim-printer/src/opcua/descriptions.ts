import type { Method, VariableGroup, Variables } from "@bedtwin/protocol";

type Variable = { [G in VariableGroup]: `${G}.${keyof Variables<G> & string}` }[VariableGroup];
type Holder = "Printer" | VariableGroup | "Monitor" | "Operator";

/** What a browser shows beside each node, and the reference page too. */
export const DESCRIPTIONS: Record<Holder | Variable | Method, string> = {
  Printer: "What bedtwin adds to the standard machine",

  Job: "What is being built",
  "Job.Build": "The name of this run of the job. No two runs share one",
  "Job.Name": "The job's name",
  "Job.Machine": "The machine profile's name",
  "Job.LayerUm": "A layer's thickness in µm",
  "Job.FirstLayer": "1, unless a replay begins higher",
  "Job.LayerCount": "The number of the last layer",
  "Job.RecoatDirection": "Where the recoater travels: +x, -x, +y or -y. A replay knows only the axis: x or y",
  "Job.GridWidth": "Columns of the grid on which references lie",
  "Job.GridHeight": "Rows of that grid. The first is at the back",
  "Job.MmPerPx": "The size of one of its pixels",
  "Job.PartIds": "The parts' ids. Empty in a replay without references",
  "Job.PartNames": "Their names, in the same order",
  "Job.Phases": "The phases that are photographed: recoat and exposure, unless a replay has only one",
  "Job.Available": "The names that Select takes",
  "Job.Reference": "What a layer is to melt, as spans",
  "Job.Select": "Starts another job, before the present one has begun or after it has ended",

  Plan: "The job as it was planned",
  "Plan.LayerCount": "The layers of the whole job. Job.LayerCount is less if the printer is to end it early",
  "Plan.Simulated": "Whether the frames are drawn by the simulator, and not replayed",

  Calibration: "How the camera saw the bed when it was commissioned. A bump does not change it",
  "Calibration.WidthPx": "The width of the frames that this is for",
  "Calibration.HeightPx": "Their height",
  "Calibration.Corners": "x and y in pixels of the bed's back left, back right, front right and front left",
  "Calibration.Distortion": "Radial distortion in the division model, at the frame's corner",
  "Calibration.HigherDistortion": "That model's terms in the fourth and sixth power of the radius",
  "Calibration.AxisOffsetPx": "How far right of and below the frame's centre the lens's axis lies",

  Camera: "The layer camera",
  "Camera.IsOpen": "A closed camera takes no frames",
  "Camera.Mode": "automatic (frames after every step) or triggered (frames only on Trigger)",
  "Camera.Exposure": "The exposure time, as a multiple of the usual one",
  "Camera.WidthPx": "The width of the next frame",
  "Camera.HeightPx": "Its height",
  "Camera.Open": "Switches the camera on",
  "Camera.Close": "Switches it off",
  "Camera.Trigger": "Photographs the bed as it is. NextFrame with the result gives the first new frame",
  "Camera.SetExposure": "From 0.1 to 4, from the next step on",
  "Camera.SetSize": "Reads out only a window in the middle of the sensor. Calibration follows",
  "Camera.SetMode": "automatic or triggered",

  Status: "Where the build stands",
  "Status.State": "building, paused, completed, stopped or crashed",
  "Status.Reason": "Why the printer is not building",
  "Status.Layer": "The layer of the last step, counted from 1; 0 before the first",
  "Status.Phase": "The last step: recoat or exposure",
  "Status.Attempt": "How many times this layer has been spread",
  "Status.LayersBuilt": "The last layer that was exposed",
  "Status.ExcludedParts": "The ids of the parts that are no longer melted",
  "Status.AwaitingVerdict": "Whether the printer is waiting for its monitor",
  "Status.LastFrame": "The sequence number of the newest frame",
  "Status.ActionCount": "The length of the arrays in Log",
  "Status.Dose":
    "The powder per layer that the feeder is set to, as a multiple of the layer's thickness times the bed's area",

  Log: "Every order that the printer accepted from an operator, oldest first. The arrays run side by side",
  "Log.Times": "ISO 8601, in UTC",
  "Log.Layers": "The layer at that time",
  "Log.Actions": "pause, resume, recoat, exclude-part, set-dose, set-exposure, replace-blade or abort",
  "Log.Parts": "The part of an exclude-part; otherwise 0",
  "Log.Doses": "The dose of a set-dose; otherwise 0",
  "Log.Exposures": "The exposure of a set-exposure; otherwise 0",

  Monitor: "Frames and verdicts",
  "Monitor.Join":
    "From now on no frame is missed. After is just before the newest frames, and Oldest is the first that is kept. An observer may only observe, and the printer does not wait for one",
  "Monitor.NextFrame":
    "The oldest kept frame after a sequence number, waiting up to 10 s for one. Pixels and Reference hold MaxBytes between them; 0 is whatever the connection carries",
  "Monitor.ReadChunk": "More of a frame's Pixels or Reference, which Field names",
  "Monitor.Verdict": "Lets the printer take its next step. Action is continue, alarm, recoat or pause",
  "Monitor.Report":
    "A verdict that also says what was seen, for scoring. Boxes has x0, y0, x1 and y1 in mm for each of Kinds. Metal and Defects are spans, or empty",

  Operator: "What a person at the machine can do",
  "Operator.Order":
    "Any action of Log.Actions, for the moment that Status showed. It is safe to repeat. Value is the part, dose or exposure, and ThenResume also ends the pause. A recoat or resume is refused once the printer has moved on",
  "Operator.Pause": "Takes no further step",
  "Operator.Resume": "Ends a pause. If the monitor was lost during it, a second call goes on without one",
  "Operator.Abort": "Ends the build",
  "Operator.Recoat": "Spreads the present layer again. A paused printer makes the stroke and stays paused",
  "Operator.ExcludePart": "Melts no more of one part",
  "Operator.SetDose": "From 0 to 5",
  "Operator.ReplaceBlade": "Fits a blade without nicks",
};
