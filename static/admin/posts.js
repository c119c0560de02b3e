// The list of posts is where a login lands, so work that an expired login held up is sent from here.

import { deliver } from "./outbox.js";

if (await deliver()) location.reload();
