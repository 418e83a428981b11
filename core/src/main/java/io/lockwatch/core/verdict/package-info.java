/** The verdict: a pure function of a claim, the evidence about its holder, the policy and the time. */
@NullMarked
package io.lockwatch.core.verdict;

import org.jspecify.annotations.NullMarked;
