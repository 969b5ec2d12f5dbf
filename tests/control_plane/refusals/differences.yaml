# Where kuberace and the API server differ on purpose: the reason, and a pattern for the line that the script would print.
what is referred to and not given is assumed to exist: 'server: .*(namespaces .* not found|no PriorityClass with name)'
a status is not applied, so its fields are not checked: 'server: .*(unknown field "status\.|Go struct field \S*status\.)'
a kind that is like none that is built in is listed as ignored: 'set .* at kind => server: .*no matches for kind .* in version "v1"'
