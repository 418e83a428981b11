/** The REST API, the health routes and the metrics. */
@NullMarked
package io.lockwatch.http;

import org.jspecify.annotations.NullMarked;
