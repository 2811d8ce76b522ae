import { gallery } from "../common.js";

export default { view: "Moves", draw: () => gallery("Emotions", "emotions") };
