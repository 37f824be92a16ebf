# Every bundled data set, whole, and the levels of its factors.
#: penguins
print(penguins, digits = 15)
levels(penguins$species)
levels(penguins$island)
levels(penguins$sex)
#: mtcars
print(mtcars, digits = 15)
#: cars
print(cars, digits = 15)
#: iris
print(iris, digits = 15)
levels(iris$Species)
#: trees
print(trees, digits = 15)
#: women
print(women, digits = 15)
#: faithful
print(faithful, digits = 15)
#: swiss
print(swiss, digits = 15)
#: airquality
print(airquality, digits = 15)
#: anscombe
print(anscombe, digits = 15)
#: longley
print(longley, digits = 15)
#: stackloss
print(stackloss, digits = 15)
#: LifeCycleSavings
print(LifeCycleSavings, digits = 15)
#: PlantGrowth
print(PlantGrowth, digits = 15)
levels(PlantGrowth$group)
#: ToothGrowth
print(ToothGrowth, digits = 15)
levels(ToothGrowth$supp)
#: warpbreaks
print(warpbreaks, digits = 15)
levels(warpbreaks$wool)
levels(warpbreaks$tension)
#: chickwts
print(chickwts, digits = 15)
levels(chickwts$feed)
#: InsectSprays
print(InsectSprays, digits = 15)
levels(InsectSprays$spray)
