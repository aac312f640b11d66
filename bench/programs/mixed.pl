# SPDX-License-Identifier: GPL-2.0-or-later
# Calls, hashes, strings and sorting.
sub fib {
    my ($n) = @_;
    return $n < 2 ? $n : fib($n - 1) + fib($n - 2);
}

my $total = 0;
for my $turn (0 .. $ARGV[0] - 1) {
    my %counts;
    $counts{"w" . ($_ * 7919 + $turn) % 5003} += $_ % 7 for 0 .. 19999;
    my @words = sort keys %counts;
    my $matches = () = join(" ", @words) =~ /12/g;
    $total += fib(22) + $counts{$words[$turn]} + $matches;
}
print "$total\n";
