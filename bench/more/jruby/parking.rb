require 'json'

Ticket = Struct.new(:plate, :minutes) do
  def fee
    Rational((minutes / 30.0).ceil * 5, 4)
  end
end

tickets = (1..300).map { |n| Ticket.new(format('%c-%03d', 65 + n % 4, n), n * 37 % 240) }
totals = tickets.group_by { |ticket| ticket.plate[/\A\w/] }.transform_values { |group| group.sum(&:fee).to_f }
puts JSON.pretty_generate(totals)
File.write('out/longest.txt', tickets.max_by(3) { |ticket| [ticket.minutes, ticket.plate] }.map(&:plate).join("\n"))
