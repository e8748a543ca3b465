require 'erb'
require 'java'
require 'set'

class Recipe
  include Comparable
  attr_reader :name, :parts

  def initialize(name, &steps)
    @name = name
    @parts = {}
    instance_eval(&steps)
  end

  def method_missing(ingredient, grams)
    @parts[ingredient] = grams
  end

  def weight
    parts.values.sum
  end

  def <=>(other)
    weight <=> other.weight
  end
end

recipes = [Recipe.new('bread') { flour 500; water 350; salt 9 }, Recipe.new('crêpes') { flour 250; milk 500; egg 180 }]
puts ERB.new('<% recipes.sort.each do |r| %><%= r.name.upcase %>: <%= r.weight %> g; <% end %>').result(binding)
p recipes.map { |recipe| recipe.parts.keys.to_set }.reduce(:&)

batches = Enumerator.new { |out| (1..).each { |n| out << recipes[n % 2].weight**n } }
5.times { puts batches.next }
puts (1..20_000).sum { |n| recipes[n % 2].weight * n % 7 }

shelf = java.util.TreeMap.new(->(a, b) { b <=> a })
recipes.each { |recipe| shelf.put(recipe.name, recipe.weight) }
puts shelf.to_string

def knead(times)
  knead(times + 1) + 1
end
begin
  knead(0)
rescue SystemStackError, java.lang.StackOverflowError
  puts 'kneaded too long'
end
File.write('out/shelf.txt', shelf.key_set.to_a.join("\n"))
puts File.stat('out/shelf.txt').size
