# Where kuberace and the API server differ on purpose: the reason, and a pattern for the line that the script would print.
what is referred to and not given is assumed to exist: 'server: .*(namespaces .* not found|no PriorityClass with name)'
a status is not applied, so its fields are not checked: 'server: .*(unknown field "\S*status\.|Go struct field \S*status\.)'
a kind that is like none that is built in is listed as ignored: 'set .* at kind => server: .*(no matches for kind|kind isn.t string)'
a field or value of a newer release is read, and reported: 'server: .*tolerations.*Unsupported value: "(Gt|Lt)"'
scaling to zero needs a feature gate, and is reported: 'set 0 at spec.minReplicas => server'
only the region of a time zone is checked: 'set .Europe/.* at spec.timeZone => server: .*unknown time zone'
an amount beyond 1Pi, or with no digits, is refused: 'kuberace: .*(limit of 1Pi|must be a quantity, not .(m|[KMGT]i?|\.).$)'
