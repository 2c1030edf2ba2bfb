/** The stages that announce changes of alerts, and post them to a webhook. */
@NullMarked
package io.polyband.job.alert;

import org.jspecify.annotations.NullMarked;
